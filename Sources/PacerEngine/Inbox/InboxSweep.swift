import PacerStore
import PacerTime

/// Sweeps the inbox ahead of the deadlines, since a waiting row may move one that has passed.
final class InboxSweep: Activity {
  var mayStart: Bool = true
  /// True until the rows that were waiting at the start of this round are done. The other sweeps
  /// then get a turn, so that an app which never stops writing cannot starve them.
  private(set) var holdsSweeps: Bool = false
  private let job: InboxJob
  private let workplace: Workplace
  private var sweep: Sweep
  private var sweepAge: Stopwatch = Stopwatch()
  private var endOfRound: ArrivalKey?

  /// A busy inbox empties many times a second, which would otherwise fill the history with runs.
  private static let runLength: Span = .minutes(1)

  init(_ job: InboxJob, at workplace: Workplace) {
    self.job = job
    self.workplace = workplace
    sweep = Sweep(job, at: workplace)
  }

  var name: JobName { job.name }

  func nextDue(in db: Transaction) throws -> Instant? {
    let waiting: ClosedRange<ArrivalKey>? = mayStart ? try db.arrivals.waitingRange() : nil
    endOfRound = waiting.flatMap { rows in
      let end: ArrivalKey = endOfRound ?? rows.upperBound
      return rows.lowerBound <= end ? end : nil
    }
    holdsSweeps = endOfRound != nil
    return waiting == nil ? nil : db.now
  }

  func takeTurn() throws {
    if sweepAge.elapsed >= Self.runLength {
      sweep = Sweep(job, at: workplace)
      sweepAge = Stopwatch()
    }
    try sweep.takeTurn()
  }
}
