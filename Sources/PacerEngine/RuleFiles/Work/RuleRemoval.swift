import PacerStore
import PacerSystem
import PacerTime

/// Takes out the triggers of each rule whose file is gone or disabled. What has fired is kept,
/// since a process with the wrong jobs folder looks just the same. It acts once, as a scheduler
/// starts, so that one which has the file can load it again.
final class RuleRemoval: Activity {
  let name: JobName = "(removed rules)"
  var mayStart: Bool = true
  private let catalog: JobCatalog
  private let store: Store
  private var size: BatchSize = .init()
  /// Nil until it has looked.
  private var departed: [JobName]?

  init(of catalog: JobCatalog, on store: Store) {
    self.catalog = catalog
    self.store = store
  }

  func nextDue(in db: Transaction) throws -> Instant? {
    guard mayStart else { return nil }
    if departed == nil {
      departed = try db.ruleStates.all().filter { job, state in
        try hasLeft(job)
          && (!state.isAbsent || !RowChanges(rule: state.key, db: db).isEmpty()
            || db.setAside.count(job: job) > 0)
      }.map(\.job)
    }
    return departed?.isEmpty == false ? db.now : nil
  }

  func runBatch() throws {
    guard let job = departed?.last else { return }
    let isDone: Bool = try store.write { db in
      guard var state = try db.ruleStates.get(job) else { return true }
      try TableTriggers(ofRule: state.key.rawValue).install(in: db)
      state.isAbsent = true
      try db.ruleStates.save(state)
      let (limit, stopwatch): (Int, Stopwatch) = (size.rows(in: db), Stopwatch())
      let changes = RowChanges(rule: state.key, db: db)
      let released: Int = try db.setAside.release(job: job, limit: limit)
      let waiting: Int = try changes.first(limit).count
      try changes.removeFirst(waiting)
      let count: Int = released + waiting
      size.learn(rows: count, took: stopwatch)
      return count == 0
    }
    guard isDone else { return }
    departed?.removeLast()
    store.log.warn("a rule's file is gone or disabled, so its triggers are too", ["job": job])
  }

  /// A rule whose file is set aside has not left: its changes are kept until it is mended.
  private func hasLeft(_ name: JobName) -> Bool {
    guard let job = catalog[name] else { return catalog.services.hasJobsFolder }
    return job.fault == nil && (job.rule == nil || !job.isEnabled)
  }
}
