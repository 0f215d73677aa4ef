import PacerStore
import PacerSystem
import Synchronization

/// A command that is held back until its process is on record. The runner writes that in its next
/// commit, with whatever else it has.
final class CommandStart: Sendable {
  let attempt: Attempt
  fileprivate let child: ProcessIdentity?
  private let verdict: Mutex<Result<Void, any Error>> = .init(.success(()))
  private let answered: Semaphore = .init(0)

  init(of attempt: Attempt, as child: ProcessIdentity?) {
    self.attempt = attempt
    self.child = child
  }

  /// Throws if the command must not begin.
  func awaitRecord() throws {
    attempt.connections.starts.post(self)
    attempt.connections.runner.wake()
    while !answered.acquire(withinMilliseconds: 50) { try attempt.checkStop() }
    try verdict.withLock { $0 }.get()
  }

  /// Call only after the commit.
  func answer(_ result: Result<Void, any Error>) {
    verdict.withLock { $0 = result }
    answered.release()
  }
}

extension RunQueue {
  /// From this commit on, the command counts as having begun.
  func noteStart(of start: CommandStart, in db: Transaction) throws {
    let run: Run = start.attempt.run
    try requireLease(on: run, in: db)
    try db.run(
      "UPDATE pacer_runs SET child = \(start.child), has_effects = 1 WHERE id = \(run.key)")
  }
}
