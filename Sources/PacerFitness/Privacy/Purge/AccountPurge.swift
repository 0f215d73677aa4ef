import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Removes a deleted member from every table, once the grace period is over.
struct AccountPurge: Rule {
  static let name: JobName = "account-purge"

  let job: JobName = Self.name
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_deletions", column: "purge_at")
  let rank: Int? = nil
  let explanation: String =
    "All personal data is removed, since the grace period after deletion ends."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let (db, key): (Transaction, MemberKey) = (scope.db, MemberKey(rawValue: deadline.item))
    if let person = try Person(key, in: db) {
      for table in try DataMap.all(in: db) {
        for tie in table.ties { try Self.erase(tie, of: person, from: table, limit: nil, in: db) }
      }
      try scope.privacy.remember(MemberID(rawValue: person.id), of: key)
    }
    let reference: String? = try db.value(
      """
      UPDATE pacer_deletions SET purge_at = NULL, purged_at = \(db.now), leftovers = '[]'
      WHERE member = \(key) RETURNING reference
      """)
    try db.events.record(
      "account.purged", member: nil, dueAt: deadline.dueAt, ["reference": reference])
  }

  /// Erases as much of the member's history as this batch has time for. Returns whether that was
  /// all, so that what is left fits in one commit.
  static func eraseHistory(of member: MemberKey, in db: Transaction) throws -> Bool {
    guard let person = try Person(member, in: db) else { return true }
    // From here on the deletion cannot be undone.
    try db.run("UPDATE pacer_deletions SET leftovers = '[]' WHERE member = \(member)")
    for table in DataMap.tables {
      for tie in table.ties where tie.isBatched {
        while try erase(tie, of: person, from: table, limit: slice, in: db) == slice {
          guard db.hasTimeLeft else { return false }
        }
      }
    }
    return true
  }

  private static let slice: Int = 100

  @discardableResult
  private static func erase(
    _ tie: Tie, of person: Person, from table: DataMap.Table, limit: Int?, in db: Transaction
  ) throws -> Int {
    let all: SQL = tie.rows(person)
    let rows: SQL =
      limit.map { "rowid IN (SELECT rowid FROM \(table.sql) WHERE \(all) LIMIT \($0))" } ?? all
    return switch tie.fate {
    case .kept: 0
    case .deleted: try db.run("DELETE FROM \(table.sql) WHERE \(rows)")
    case .changed(let change): try db.run("UPDATE \(table.sql) SET \(change) WHERE \(rows)")
    }
  }
}

/// Works through one member's history in paced batches, and then leaves the rest to the rule.
struct PurgeJob: DeadlineJob {
  let name: JobName = AccountPurge.name
  private let deadlines: DeadlineColumn = AccountPurge().deadlines
  private let rule: [any DeadlineJob]

  init(of app: Fitness) { rule = Rulebook([AccountPurge()]).jobs(scope: app.scope) }

  func nextDue(in db: Transaction) throws -> Instant? { try deadlines.earliest(in: db) }

  func settle(limit: Int, member: MemberKey?, in db: Transaction) throws -> Int {
    var purged: Int = 0
    for case let key? in try deadlines.due(limit: limit, member: member, in: db).map(\.member) {
      // The rule meets any fault again, and sets the member aside with it.
      if case .success(false) = try db.isolating({ try AccountPurge.eraseHistory(of: key, in: db) })
      {
        break
      }
      for job in rule { purged += try job.settle(limit: 1, member: key, in: db) }
      guard db.hasTimeLeft else { break }
    }
    return purged
  }
}
