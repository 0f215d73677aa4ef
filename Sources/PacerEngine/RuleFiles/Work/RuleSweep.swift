import PacerStore
import PacerSystem
import PacerTime

/// Keeps one rule file loaded, follows its table's changes, and fires its deadlines.
final class RuleSweep: Activity {
  let name: JobName
  var mayStart: Bool = true

  private let rule: RowRule
  private let host: any RuleHost
  private let context: SchedulerContext
  private let actions: RuleActions
  private let edition: String
  private var table: TableWatch
  private var recorder: RunRecorder
  private var nextChore: RuleBatch.Chore = .changes
  /// The version of the schema, and the rule's key, at which its triggers were seen in place.
  private var watched: (version: Int, rule: RuleKey)?
  /// Once it has, it leaves the rule to any living process that brings another edition. Otherwise
  /// the two would scan the table in turn for ever.
  private var hasLoaded: Bool = false
  private var loggedFault: Failure?
  /// Since the last batch, if that left nothing undone.
  private var sinceIdle: Stopwatch?
  private var isSlow: Bool = false
  private var hasAborted: Bool = false

  /// A daemon lets changes gather for this long, or each commit of the app's would bring one of its
  /// own.
  private static let gatheringTime: Span = .milliseconds(40)
  /// After a batch this long, the gaps are those that follow any slow SQL of an admin's.
  private static let slowBatch: Span = .milliseconds(50)

  init(_ rule: RowRule, tasks: RunQueue?, host: any RuleHost, in context: SchedulerContext) throws {
    (name, self.rule, self.host, self.context) = (rule.job, rule, host, context)
    edition = try rule.editionInUse()
    actions = RuleActions(
      of: rule, tasks: tasks,
      reservedFor: context.trigger == .manual && !context.isResident ? .current : nil)
    table = TableWatch(rule, views: host.views)
    recorder = RunRecorder(job: name, in: context)
  }

  func nextDue(in db: Transaction) throws -> Instant? {
    let due: Instant? = mayStart ? try firstWork(in: db) : nil
    if due.map({ $0 > db.now }) ?? true { recorder.close() }
    return due
  }

  func runBatch() throws {
    let done: (batch: Summary, recorder: RunRecorder)?
    do {
      done = try write(work)
    } catch let aborted as AbortedFiring {
      (isSlow, hasAborted) = (true, true)
      return try setAside(aborted)
    }
    guard let (batch, updated) = done else { return }
    (recorder, nextChore, hasLoaded) = (updated, batch.nextChore ?? .changes, true)
    sinceIdle = batch.nextChore == nil ? Stopwatch() : nil
    log(setAside: batch.setAside)
    guard !batch.waiting.isEmpty else { return }
    try context.store.write { db in
      for deadline in batch.waiting {
        try host.builtInRules.settle(before: deadline, in: db)
        if !db.hasTimeLeft { break }
      }
    }
  }

  private struct Summary {
    let nextChore: RuleBatch.Chore?
    let setAside: Int
    let waiting: [SubjectDeadline]
  }

  private func firstWork(in db: Transaction) throws -> Instant? {
    guard let state = try db.ruleStates.get(name) else { return db.now }
    guard let bound = try bind(state, in: db) else { return nil }
    guard try isLoaded(bound) else { return db.now }
    hasLoaded = true
    guard state.scan == nil else { return db.now }
    var due: Instant? = try bound.deadlines.earliest(of: context.subject)
    guard try !bound.changes.isEmpty() else { return due }
    let rest: Span = sinceIdle.map { Self.gatheringTime - $0.elapsed } ?? .zero
    let mayWait: Bool = try rest > .zero && context.isResident && db.get(.fakeNow) == nil
    due.lower(to: db.now + (mayWait ? rest : .zero))
    return due
  }

  private func work(in db: Transaction) throws -> (Summary, RunRecorder)? {
    guard let bound = try bind(db.ruleStates.begin(name), in: db) else { return nil }
    if try !isLoaded(bound) {
      try bound.load(edition: edition)
      nextChore = .scan
    }
    var batch = RuleBatch(bound, firing: Firing(bound, actions: actions, for: context.subject))
    let stopwatch = Stopwatch()
    let next: RuleBatch.Chore? = try batch.work(startingWith: nextChore, isFiringApart: hasAborted)
    isSlow = stopwatch.elapsed > Self.slowBatch
    let tally: Firing.Tally = batch.tally
    let dueAt: Instant = tally.dueTimes?.lowerBound ?? db.now
    if tally.fired > 0 { context.store.noteLateness(db.now - dueAt, of: name) }
    return (
      Summary(nextChore: next, setAside: batch.setAside, waiting: tally.waiting),
      try recorder.adding(tally.fired, dueAt: dueAt, in: db)
    )
  }

  /// Nil while the rule cannot work, or is another process's to work on.
  private func bind(_ state: RuleState, in db: Transaction) throws -> BoundRule? {
    switch try table.current(in: db) {
    case .failure(let fault):
      if fault != loggedFault { db.log.error("a rule waits", ["job": name, "error": "\(fault)"]) }
      loggedFault = fault
      return nil
    case .success(let table):
      loggedFault = nil
      if hasLoaded, state.edition != edition, let owner = state.owner, owner != .current,
        try context.store.isAlive(owner)
      {
        return nil
      }
      return BoundRule(rule, on: table, state: state, host: host, in: db)
    }
  }

  private func isLoaded(_ bound: BoundRule) throws -> Bool {
    let state: RuleState = bound.state
    guard state.edition == edition, state.shape == bound.table.shape.fingerprint, !state.isAbsent
    else { return false }
    if let watched, watched == (table.version, state.key) { return true }
    guard try bound.triggers.areInPlace(in: bound.db) else { return false }
    watched = (table.version, state.key)
    return true
  }

  /// SQL of the admin's has a connection of its own, on which the app's foreign keys are enforced.
  private func write<Value>(_ body: (Transaction) throws -> Value) throws -> Value {
    guard let script = rule.script else { return try context.store.write(body) }
    return try context.forScripts.lend(from: context.store.location) { store in
      try store.write(for: script, as: isSlow ? .script : .batch, body)
    }
  }

  private func setAside(_ aborted: AbortedFiring) throws {
    let count: Int = try context.store.write { db in
      let deadline: RowDeadline = aborted.deadline
      // If the rollback took the deadline too, a later batch sets it again.
      guard let bound = try db.ruleStates.get(name).flatMap({ try bind($0, in: db) }),
        try deadline.id.flatMap(bound.deadlines.get) == deadline
      else { return 0 }
      return try bound.apply([.setAside(deadline, replacing: deadline, reason: aborted.reason)])
    }
    log(setAside: count)
  }

  /// Without their reasons, which name a key that may be one of the app's secrets.
  private func log(setAside count: Int) {
    guard count > 0 else { return }
    context.store.log.error("row set aside", ["job": name, "rows": count, "see": "pacer status"])
  }
}
