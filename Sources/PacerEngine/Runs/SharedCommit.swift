import PacerStore
import PacerSystem
import PacerTime

/// Does many runs of brief `SQL=` in one commit, with no lease and no thread: each goes from queued
/// to succeeded together with its effects.
///
/// Only success is handled here. Anything else undoes the commit. The runs ahead of the one at
/// fault are then done again, and that one gets an attempt of its own.
struct SharedCommit {
  /// A job whose next run may share a commit.
  struct Sharer {
    let queue: RunQueue
    let action: SQLAction

    /// Runs under a lock are left to leases, which serve its jobs oldest first.
    init?(_ queue: RunQueue) {
      guard let action = queue.job.action as? SQLAction, action.isBrief,
        queue.job.policy.locks.isEmpty
      else { return nil }
      (self.queue, self.action) = (queue, action)
    }

    var name: JobName { queue.job.name }
  }

  /// One job's part of a commit.
  struct Share {
    let job: JobName
    var lateness: Span = .zero
    var successes: [(run: Run, outcome: Outcome)] = []
  }

  /// How many runs of each job the next commit may take. It doubles from one, so that a run which
  /// kills the process is soon first in the queue, where its deaths are counted.
  private var limits: [JobName: Int] = [:]
  /// The jobs take turns in the order of their names.
  private var lastServed: JobName = ""

  private static let runsPerRead: Int = 64

  /// Returns what was committed.
  mutating func perform(_ sharers: [Sharer], in context: SchedulerContext) throws -> [Share] {
    let named: [Sharer] = sharers.sorted { $0.name < $1.name }
    let turns: [Sharer] =
      named.filter { $0.name > lastServed } + named.filter { $0.name <= lastServed }
    guard let first = turns.first else { return [] }
    var shares: [Share] = []
    var culprit: Sharer?
    do {
      try context.forScripts.lend(from: context.store.location) { store in
        try store.write(for: first.action.script, as: .batch) { db in
          let holds = try Holds(in: db)
          let capacity = try Capacity(most: first.queue.catalog.services.mostRuns, in: db)
          for sharer in turns where shares.isEmpty || db.hasTimeLeft {
            let script: Script = sharer.action.script
            guard script.enforcesForeignKeys == first.action.script.enforcesForeignKeys else { break }
            culprit = sharer
            shares.append(Share(job: sharer.name))
            guard holds.allow(sharer.queue.job), capacity.room(for: sharer.queue.job) > 0 else {
              continue
            }
            try perform(sharer, &shares[shares.count - 1], in: db)
          }
          culprit = nil
        }
      }
    } catch {
      guard let culprit, let undone = shares.last?.successes.count else {
        for sharer in turns { sharer.action.isBrief = false }
        throw error
      }
      context.store.log.debug("a shared commit was undone", ["job": culprit.name])
      // With as many undone as were allowed, it was their record that failed.
      let limit: Int = undone < limits[culprit.name, default: 1] ? undone : 0
      limits[culprit.name] = limit > 0 ? limit : nil
      culprit.action.isBrief = limit > 0
      return []
    }
    for share in shares where share.successes.count == limits[share.job, default: 1] {
      limits[share.job] = min(2 * share.successes.count, BatchSize.maximum)
    }
    lastServed = shares.last?.job ?? lastServed
    return shares.filter { !$0.successes.isEmpty }
  }

  private func perform(_ sharer: Sharer, _ share: inout Share, in db: Transaction) throws {
    let limit: Int = limits[sharer.name, default: 1]
    while share.successes.count < limit, share.successes.isEmpty || db.hasTimeLeft {
      let start: Int = share.successes.count
      let due: [(run: Run, runAt: Instant)] = try sharer.queue.due(
        limit: min(limit - start, Self.runsPerRead), in: db)
      for (run, runAt) in due where share.successes.isEmpty || db.hasTimeLeft {
        guard run.deaths == 0 else { throw Failure.work("its process has died before") }
        // The app may have moved or cancelled it.
        if try sharer.queue.applyWaitingRows(keyed: run.uniqueKey, in: db) { break }
        share.lateness = max(share.lateness, db.now - runAt)
        share.successes.append((run, try sharer.action.perform(run, of: sharer.queue, sharing: db)))
      }
      try sharer.queue.finish(unleased: share.successes[start...], in: db)
      guard share.successes.count - start == Self.runsPerRead else { return }
    }
  }
}
