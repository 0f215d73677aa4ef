import Synchronization

/// The deadlines that this process has settled, by the job of their rule. The run history cannot
/// tell that: one job's sweep also settles whatever is due earlier for the same member.
package final class SettledCount: Sendable {
  private let counts: Mutex<[JobName: Int]> = Mutex([:])

  func add(_ count: Int, to job: JobName) { counts.withLock { $0[job, default: 0] += count } }

  /// Those since the last call.
  package func take() -> [JobName: Int] {
    counts.withLock { counts in
      defer { counts = [:] }
      return counts
    }
  }
}
