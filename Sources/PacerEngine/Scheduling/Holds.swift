import PacerStore
import PacerTime

/// What keeps jobs from starting work at one moment: a pause, a rest, or the wait after a gap.
package struct Holds {
  var resting: Set<JobName> = []
  private var pauses: Pauses = .init()
  private var gapEnd: Instant?
  private var now: Instant = .earliest

  /// None.
  init() {}

  package init(in db: Transaction) throws {
    pauses = try db.jobStates.pauses()
    gapEnd = try db.lastGapEnd()
    now = db.now
  }

  /// Until when a gap keeps the job from starting; nil if none does.
  package func endOfWait(for job: JobDefinition) -> Instant? {
    guard job.waitAfterGap > .zero, let gapEnd, gapEnd + job.waitAfterGap > now else { return nil }
    return gapEnd + job.waitAfterGap
  }

  var nextResumption: Instant? { pauses.nextEnd }

  func stop(_ job: JobName) -> Bool { pauses.contains(job) || resting.contains(job) }

  func allow(_ job: JobDefinition) -> Bool { !stop(job.name) && endOfWait(for: job) == nil }
}
