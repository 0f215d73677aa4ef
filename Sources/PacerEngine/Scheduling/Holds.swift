import PacerStore
import PacerTime

/// What keeps jobs from starting work at one moment: a pause, a rest, or the wait after a gap.
package struct Holds {
  var resting: Set<JobName> = []
  private var paused: Set<JobName> = []
  private var gapEnd: Instant?
  private var now: Instant = .earliest

  /// None.
  init() {}

  package init(in db: Transaction) throws {
    paused = try db.jobStates.paused()
    gapEnd = try db.lastGapEnd()
    now = db.now
  }

  /// Until when a gap keeps the job from starting; nil if none does.
  package func endOfWait(for job: JobDefinition) -> Instant? {
    guard job.waitAfterGap > .zero, let gapEnd, gapEnd + job.waitAfterGap > now else { return nil }
    return gapEnd + job.waitAfterGap
  }

  func stop(_ job: JobName) -> Bool { paused.contains(job) || resting.contains(job) }

  func allow(_ job: JobDefinition) -> Bool { !stop(job.name) && endOfWait(for: job) == nil }
}
