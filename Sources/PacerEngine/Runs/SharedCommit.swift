import PacerStore
import PacerSystem
import PacerTime

/// Does many runs of brief `SQL=` in one commit, with no lease and no thread: each goes from queued
/// to succeeded together with its effects.
///
/// Only success is handled here. Anything else undoes that job's part of the commit. The runs ahead
/// of the one at fault are then done again, and that one gets an attempt of its own.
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
    /// Whether anything but the run history was changed.
    var hasEffects: Bool = false
  }

  /// SQLite has rolled back the whole transaction, or has to. The next one will get further.
  struct Undone: Error {}

  /// How many runs of each job the next commit may take. It doubles from one, so that a run which
  /// kills the process is soon first in the queue, where its deaths are counted.
  private var limits: [JobName: Int] = [:]
  /// The jobs that write, and those that do not, take turns in the order of their names.
  private var lastServed: [Bool: JobName] = [:]

  private static let runsPerRead: Int = 64

  /// For SQL that writes: a commit on a connection that enforces the app's foreign keys, or does
  /// not. Returns what was committed.
  mutating func commit(_ sharers: [Sharer], in context: SchedulerContext) throws -> [Share] {
    let all: [Sharer] = turns(of: sharers)
    guard let script = all.first?.action.script else { return [] }
    let alike: [Sharer] = all.prefix {
      $0.action.script.enforcesForeignKeys == script.enforcesForeignKeys
    }
    do {
      return try context.forScripts.lend(from: context.store.location) { store in
        try store.write(for: script, as: .batch) { db in
          // Another process may have written since the runner looked.
          let holds = try Holds(in: db)
          let capacity = try Capacity(most: alike[0].queue.catalog.services.mostRuns, in: db)
          return try perform(
            alike.filter { holds.allow($0.queue.job) && capacity.room(for: $0.queue.job) > 0 },
            in: db)
        }
      }
    } catch is Undone {
      return []
    } catch {
      for sharer in alike { sharer.action.isBrief = false }
      throw error
    }
  }

  /// For as long as the batch has time.
  mutating func perform(_ sharers: [Sharer], in db: Transaction) throws -> [Share] {
    var shares: [Share] = []
    for sharer in turns(of: sharers) where shares.isEmpty || db.hasTimeLeft {
      var share = Share(job: sharer.name)
      let limit: Int = limits[sharer.name, default: 1]
      do {
        try db.isolating { try perform(sharer, &share, upTo: limit, in: db) }.get()
      } catch {
        db.log.debug("a shared commit was undone", ["job": sharer.name, "error": "\(error)"])
        // If all that were allowed succeeded, it was their record that failed.
        let sound: Int = share.successes.count % limit
        (limits[sharer.name], sharer.action.isBrief) = (max(1, sound), sound > 0)
        guard db.isOpen, !error.isOfTheMachine else { throw Undone() }
        continue
      }
      if share.successes.count == limit { limits[sharer.name] = min(2 * limit, BatchSize.maximum) }
      lastServed[sharer.action.writes] = sharer.name
      if !share.successes.isEmpty { shares.append(share) }
    }
    return shares
  }

  private func turns(of sharers: [Sharer]) -> [Sharer] {
    let named: [Sharer] = sharers.sorted { $0.name < $1.name }
    let last: JobName = named.first.flatMap { lastServed[$0.action.writes] } ?? ""
    return named.filter { $0.name > last } + named.filter { $0.name <= last }
  }

  private func perform(_ sharer: Sharer, _ share: inout Share, upTo limit: Int, in db: Transaction)
    throws
  {
    let changes: Int64 = db.changeCount
    // Each run changes its own row and adds an attempt, and the job's health changes once.
    defer { share.hasEffects = db.changeCount - changes != 2 * share.successes.count + 1 }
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
