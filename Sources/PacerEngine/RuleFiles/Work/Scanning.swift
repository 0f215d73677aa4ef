import PacerStore
import PacerSystem
import PacerTime

/// A short stretch of a scan: the keys in it that need a look, and the place that follows it.
struct ScanWindow {
  let keys: [SQLValue]
  let next: RuleState.ScanPlace?
}

extension BoundRule {
  private static let windowSize: Int = 200

  /// It reads a bounded number of rows, however few of them matter.
  func window(at place: RuleState.ScanPlace) throws -> ScanWindow {
    let rest: SQL = place.key == .null ? "IS NOT NULL" : "> \(place.key)"
    let query: SQL
    switch place.phase {
    case .rows:
      query = """
        SELECT \(table.key), iif(\(table.isCandidate), 1, 0), typeof(\(table.key)) = 'text'
        FROM \(table.from)
        WHERE \(table.key) \(rest) ORDER BY \(table.key) LIMIT \(Self.windowSize)
        """
    case .deadlines:
      query = """
        SELECT pacer_known.key, max(pacer_known.left_at IS NULL) AND NOT EXISTS (
          SELECT 1 FROM \(table.from) WHERE \(table.key) = +pacer_known.key AND \(table.isCandidate)
            AND +\(table.key) = pacer_known.key COLLATE BINARY), 0
        FROM pacer_rule_deadlines pacer_known WHERE pacer_known.rule = \(state.key)
          AND pacer_known.key \(rest)
        GROUP BY pacer_known.key ORDER BY pacer_known.key LIMIT \(Self.windowSize)
        """
    }
    let rows: [(SQLValue, Bool)] = try db.all(query) { row -> (SQLValue, Bool)? in
      // Text that is not UTF-8 comes as bytes, which as a place would lie past all other text.
      let key: SQLValue = try row[0]
      if case .blob = key, try row[2] { return nil }
      return (key, try row[1])
    }.compactMap { $0 }
    let keys: [SQLValue] = rows.filter(\.1).map(\.0)
    guard let last = rows.last?.0 else {
      return ScanWindow(keys: [], next: place.phase == .rows ? .init(phase: .deadlines) : nil)
    }
    return ScanWindow(keys: keys, next: .init(phase: place.phase, key: last))
  }
}
