import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// One batch of a comparison of the whole table with the members, for whatever no trigger saw.
struct Reconciliation: Operations {
  /// In their order. Deletions come first, to free their addresses.
  enum Phase: String, Storable {
    case findingMissing = "finding_missing"
    case deleting, rows
  }

  let scope: Scope
  private(set) var state: MemberTable.State
  /// How many members it has added, changed or deleted.
  private(set) var changed: Int = 0

  private static let windowSize: Int = 200
  private static let alwaysHeld: Int = 1000

  init(_ state: MemberTable.State, in scope: Scope) {
    self.state = state
    self.scope = scope
  }

  /// More than a fifth is more likely a bad migration, or the wrong table, than users who left.
  static func isHeld(missing: Int, of known: Int) -> Bool {
    missing > alwaysHeld || missing * 5 > known && (missing > 2 || missing == known)
  }

  mutating func run() throws {
    while let phase = state.phase {
      let keys: [SQLValue] = try window(of: phase)
      if keys.isEmpty { (state.phase, state.lastKey) = (try next(after: phase), .null) }
      for key in keys {
        guard try visit(TableMap.id(of: key) ?? "", in: phase) else { return }
        state.lastKey = key
        guard db.hasTimeLeft else { return }
      }
    }
  }

  private func window(of phase: Phase) throws -> [SQLValue] {
    let rest: SQL = state.lastKey == .null ? "IS NOT NULL" : "> \(state.lastKey)"
    guard phase == .rows else {
      return try db.all(
        """
        SELECT id FROM pacer_member_rows WHERE id \(rest) AND (is_missing OR \(phase != .deleting))
        ORDER BY id LIMIT \(Self.windowSize)
        """)
    }
    let key: SQL = state.map.keyColumn
    return try db.all(
      """
      SELECT \(key), typeof(\(key)) = 'text' FROM \(state.map.from) WHERE \(key) \(rest)
      ORDER BY \(key) LIMIT \(Self.windowSize)
      """
    ) { row -> SQLValue? in
      // Text that is not UTF-8 comes as bytes, which as a place would lie past all other text.
      if case .blob = row.value(at: 0), try row[1] { nil } else { row.value(at: 0) }
    }.compactMap { $0 }
  }

  /// Returns false to come to the same row in the next batch.
  private mutating func visit(_ id: String, in phase: Phase) throws -> Bool {
    let isMissing: Bool = try phase != .rows && !state.map.hasRow(id, in: db)
    if phase == .findingMissing {
      // A deletion that a trigger did see is the app's own word, and is not counted here.
      if isMissing, try !scope.knownRows.hasChangeWaiting(id) {
        try scope.knownRows.markMissing(id)
      }
      // Only a row that is back needs its turn before the count.
      guard !isMissing, try scope.knownRows.get(id)?.isMissing == true else { return true }
    }
    let member: MemberKey? = try db.value("SELECT key FROM pacer_members WHERE id = \(id)")
    guard try member.map(scope.isReady) ?? true else { return false }
    let follower = RowFollower(
      scope: scope.app.scope(db, asOf: now), map: state.map, isReconciling: true)
    if isMissing { try follower.depart(id) }
    if try isMissing || follower.follow(id) { changed += 1 }
    return true
  }

  private func next(after phase: Phase) throws -> Phase? {
    guard phase == .findingMissing else { return phase == .deleting ? .rows : nil }
    let missing: Int = try scope.knownRows.missingCount()
    guard missing > 0 else { return .rows }
    let known: Int = try db.count("SELECT count(*) FROM pacer_member_rows")
    guard Self.isHeld(missing: missing, of: known) else { return .deleting }
    let facts: JSON = ["table": state.map.table, "missing": missing, "members": known]
    try scope.record("members.deletions_held", about: nil, facts)
    db.log.error("too many rows are missing, so no member is deleted", facts)
    return .rows
  }
}
