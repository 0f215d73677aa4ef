import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Rule<Scope> {
  static let accountPurge: Rule = .init(
    job: AccountPurge.name, table: "pacer_deletions", column: "purge_at", rank: nil,
    "All personal data is removed, since the grace period after deletion ends."
  ) { try AccountPurge(scope: $1).purge(MemberKey(rawValue: $0.item)) }
}

/// Removes a deleted member from every table, once the grace period is over.
struct AccountPurge: Operations {
  let scope: Scope

  static let name: JobName = "account-purge"

  func purge(_ key: MemberKey) throws {
    if let subject = try DataSubject(key, in: scope) {
      for table in try scope.app.features.tables(in: db) {
        for link in table.links { try erase(link, of: subject, from: table, limit: nil) }
      }
      try scope.privacy.remember(MemberID(rawValue: subject.id), of: key)
    }
    let reference: String? = try db.value(
      """
      UPDATE pacer_deletions SET purge_at = NULL, purged_at = \(db.now), leftovers = '[]'
      WHERE member = \(key) RETURNING reference
      """)
    try scope.record(
      "account.purged", about: nil, ["reference": reference])
  }

  /// Erases as much of the member's history as this batch has time for. Returns whether that was
  /// all, so that what is left fits in one commit.
  func eraseHistory(of member: MemberKey) throws -> Bool {
    guard let subject = try DataSubject(member, in: scope) else { return true }
    // From here on the deletion cannot be undone.
    try db.run("UPDATE pacer_deletions SET leftovers = '[]' WHERE member = \(member)")
    for table in scope.app.features.tables {
      for link in table.links where link.isBatched {
        while try erase(link, of: subject, from: table, limit: Self.slice) == Self.slice {
          guard db.hasTimeLeft else { return false }
        }
      }
    }
    return true
  }

  private static let slice: Int = 100

  @discardableResult
  private func erase(
    _ link: DataLink, of subject: DataSubject, from table: OwnedTable, limit: Int?
  ) throws -> Int {
    let all: SQL = link.rows(subject)
    let rows: SQL =
      limit.map { "rowid IN (SELECT rowid FROM \(table.sql) WHERE \(all) LIMIT \($0))" } ?? all
    return switch link.fate {
    case .kept: 0
    case .deleted: try db.run("DELETE FROM \(table.sql) WHERE \(rows)")
    case .changed(let change): try db.run("UPDATE \(table.sql) SET \(change) WHERE \(rows)")
    }
  }
}

/// Works through one member's history in paced batches, and then leaves the rest to the rule.
struct PurgeJob: DeadlineJob {
  let name: JobName = AccountPurge.name
  private let deadlines: DeadlineColumn = Rule.accountPurge.deadlines
  private let app: Fitness
  private let rule: [any DeadlineJob]

  init(of app: Fitness) {
    self.app = app
    rule = Rulebook([.accountPurge]).jobs(scope: app.scope)
  }

  func nextDue(in db: Transaction) throws -> Instant? { try deadlines.earliest(in: db) }

  func settle(limit: Int, subject: MemberKey?, in db: Transaction) throws -> Int {
    var purged: Int = 0
    for case let key? in try deadlines.due(limit: limit, subject: subject, in: db).map(\.subject) {
      // An error here is ignored: the rule below runs into it too, and sets the member aside.
      if case .success(false) = try db.isolating({
        try AccountPurge(scope: app.scope(db)).eraseHistory(of: key)
      }) {
        break
      }
      for job in rule { purged += try job.settle(limit: 1, subject: key, in: db) }
      guard db.hasTimeLeft else { break }
    }
    return purged
  }
}
