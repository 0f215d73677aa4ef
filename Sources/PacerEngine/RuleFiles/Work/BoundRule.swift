import PacerStore
import PacerSystem
import PacerTime

/// A rule with its table and its state, in one transaction.
final class BoundRule {
  let rule: RowRule
  let table: RuleTable
  var state: RuleState
  let host: any RuleHost
  let db: Transaction
  /// The transaction's, unless a check asks about another time.
  var now: Instant

  /// For a look that changes nothing. A rule that no scheduler has loaded is taken to begin now.
  convenience init(_ rule: RowRule, host: any RuleHost, at now: Instant? = nil, in db: Transaction)
    throws
  {
    self.init(
      rule, on: try RuleTable(of: rule, views: host.views, in: db),
      state: try db.ruleStates.get(rule.job) ?? RuleState(at: now ?? db.now), host: host, in: db)
    self.now = now ?? db.now
    state.follow(rule, on: table)
  }

  init(
    _ rule: RowRule, on table: RuleTable, state: RuleState, host: any RuleHost, in db: Transaction
  ) {
    (self.rule, self.table, self.state, self.host, self.db) = (rule, table, state, host, db)
    now = db.now
  }

  var deadlines: RowDeadlines { RowDeadlines(rule: state.key, db: db) }
  var changes: RowChanges { RowChanges(rule: state.key, db: db) }
  var triggers: TableTriggers { TableTriggers(of: rule, state.key, on: table) }

  /// Puts the triggers in place, and starts a scan for whatever they did not see.
  func load(edition: String) throws {
    let isEdited: Bool = state.edition != edition && state.edition != nil
    let wasWatched: Bool = try !state.isAbsent && triggers.areInPlace(in: db)
    if !wasWatched { try triggers.install(in: db) }
    let since: Instant = isEdited && wasWatched ? now : state.watchedAt
    state.follow(rule, on: table)
    state.scanSince = min(since, state.scan.flatMap { _ in state.scanSince } ?? since)
    state.scan = RuleState.ScanPlace()
    (state.edition, state.owner) = (edition, .current)
    (state.shape, state.isAbsent) = (table.shape.fingerprint, false)
  }
}

extension RowRule {
  /// With that of the zone data, which moves local times.
  func editionInUse() throws -> String { try "\(edition) \(ZoneDatabase.editionInUse().rawValue)" }
}
