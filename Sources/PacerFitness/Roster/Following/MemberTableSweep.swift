import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Keeps the triggers on the app's table of users, and reconciles whenever they were not there.
final class MemberTableSweep: Activity {
  let name: JobName = MemberTable.job
  var mayStart: Bool = true

  private let app: Fitness
  private let context: SchedulerContext
  private let wish: MemberTableSettings.Wish?
  private var recorder: RunRecorder
  /// An admin's own run compares the whole table.
  private var isAskedFor: Bool
  /// Once it has, it leaves the table to any living process with other settings. Otherwise the two
  /// would reconcile in turn for ever.
  private var hasLoaded: Bool = false
  /// The versions of the schema at which all was in place, and at which the table did not suit.
  private var versions: (sound: Int?, unfit: Int?)

  init(of app: Fitness, in context: SchedulerContext) {
    self.app = app
    self.context = context
    wish = app.settings[MemberTableSettings.self].wish
    recorder = RunRecorder(job: name, in: context)
    isAskedFor = context.trigger == .manual && wish != nil
  }

  func nextDue(in db: Transaction) throws -> Instant? {
    guard mayStart, try hasWork(in: app.scope(db)) else {
      recorder.close()
      return nil
    }
    return db.now
  }

  func runBatch() throws {
    recorder = try context.store.write { db in
      let scope: Scope = app.scope(db)
      guard try hasWork(in: scope) else { return recorder }
      guard let wish else {
        try scope.memberTable.stop()
        db.log.warn("no setting names a table of members, so its triggers are gone")
        return recorder
      }
      var state: MemberTable.State? = try scope.memberTable.state()
      if try !isLoaded(state, in: db) { state = try load(wish, in: scope) }
      guard var state else { return recorder }
      // Deletions that the admin has just confirmed are not put in doubt again.
      if isAskedFor, state.phase != .deleting {
        (state.phase, state.lastKey) = (.findingMissing, .null)
      }
      var batch = Reconciliation(state, in: scope)
      try batch.run()
      try scope.memberTable.save(batch.state)
      return try recorder.adding(batch.changed, dueAt: db.now, in: db)
    }
    (isAskedFor, hasLoaded) = (false, true)
  }

  private func hasWork(in scope: Scope) throws -> Bool {
    guard wish != nil || !hasLoaded else { return false }
    let state: MemberTable.State? = try scope.memberTable.state()
    if let state, state.edition != wish?.json.text, hasLoaded || wish == nil,
      state.owner != .current,
      try context.store.isAlive(state.owner)
    {
      hasLoaded = true
      return false
    }
    guard wish != nil else {
      hasLoaded = state == nil
      return state != nil
    }
    guard try versions.unfit != scope.db.schemaVersion() else { return false }
    guard try isLoaded(state, in: scope.db) else { return true }
    hasLoaded = true
    return isAskedFor || state?.phase != nil
  }

  private func isLoaded(_ state: MemberTable.State?, in db: Transaction) throws -> Bool {
    guard let state, state.edition == wish?.json.text, state.shape != nil else { return false }
    let version: Int = try db.schemaVersion()
    if version == versions.sound { return true }
    guard try TableShape(named: state.map.table, in: db)?.fingerprint == state.shape,
      try state.map.triggers.areInPlace(in: db)
    else { return false }
    versions.sound = version
    return true
  }

  /// Nil if the table does not suit the settings, which `status` then says.
  private func load(_ wish: MemberTableSettings.Wish, in scope: Scope) throws -> MemberTable.State?
  {
    let db: Transaction = scope.db
    switch try scope.memberTable.survey(wish) {
    case .failure(let fault):
      db.log.error("members wait for their table", ["error": "\(fault)"])
      versions.unfit = try db.schemaVersion()
      return nil
    case .success(let survey):
      for warning in survey.warnings { db.log.warn(warning, ["table": survey.map.table]) }
      if try !survey.map.triggers.areInPlace(in: db) { try survey.map.triggers.install(in: db) }
      return MemberTable.State(
        edition: wish.json.text, owner: .current, shape: survey.fingerprint, map: survey.map,
        phase: .findingMissing)
    }
  }
}
