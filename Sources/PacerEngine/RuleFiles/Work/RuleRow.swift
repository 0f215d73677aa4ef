import PacerStore
import PacerSystem
import PacerTime

/// What a rule reads of one row.
struct RuleRow {
  let key: SQLValue
  /// Its column, as it is stored.
  let written: SQLValue
  fileprivate(set) var time: StoredTime?
  fileprivate(set) var meetsCondition: Bool
  fileprivate(set) var memberID: String?
  fileprivate(set) var subject: SubjectKey?
  /// The rule's own, if the row's makes no difference.
  fileprivate(set) var zone: Zone
  /// Whether `time` is one that the column has since moved on from.
  fileprivate(set) var hasRolledOn: Bool = false
  /// Why it cannot be used.
  fileprivate(set) var fault: String?

  /// Its time in one form, however the app wrote it and whatever its zone.
  var value: Instant? { time?.instant(in: .utc) }
  var stranger: String? { subject == nil ? memberID : nil }
}

extension BoundRule {
  private static let subjectByID: SQL = "SELECT key, zone FROM pacer_subjects WHERE id = ?1"

  /// Nil if there is no such row. A `Where=` that looks outside the row counts as met, unless
  /// `isJudged`.
  func row(_ key: SQLValue, isJudged: Bool) throws -> RuleRow? {
    guard let condition = rule.condition, isJudged || !condition.looksOutside else {
      return try read(key, by: table.readingWithoutCondition)
    }
    do {
      guard condition.looksOutside else { return try read(key, by: table.readingCondition) }
      return try db.within(rule.scriptTimeout) { try read(key, by: table.readingCondition) }
    } catch  where !error.isOfTheMachine {
      var row: RuleRow? = try read(key, by: table.readingWithoutCondition)
      row?.fault = "Where: \((error as? StoreError)?.message ?? "\(error)")"
      return row
    }
  }

  /// A row that was read as `isJudged`, as it would have been read without.
  func unjudged(_ row: RuleRow) -> RuleRow {
    var row: RuleRow = row
    if rule.condition?.looksOutside == true { row.meetsCondition = true }
    return row
  }

  /// The row with the value that `deadline` waits on, if the product has only moved the column on
  /// because that time came. Such a deadline stands, whichever of the two is settled first.
  func row(_ row: RuleRow, beforeRollingPast deadline: RowDeadline) -> RuleRow? {
    guard table.isRolling, !rule.timing.repeats, deadline.dueAt != nil, let old = deadline.value,
      old <= now, old < row.value ?? old
    else { return nil }
    var earlier: RuleRow = row
    (earlier.time, earlier.hasRolledOn) = (.instant(old), true)
    return earlier
  }

  private func read(_ key: SQLValue, by query: SQL) throws -> RuleRow? {
    var (found, ownZone): (RuleRow?, SQLValue) = (nil, .null)
    try db.each(query.binding(now.sqlValue, key)) { columns in
      // The column's collation or affinity may match another key, which is another row.
      guard columns.value(at: 1) == key else { return }
      found = RuleRow(
        key: key, written: columns.value(at: 2), meetsCondition: columns.integer(at: 5) == 1,
        memberID: columns.value(at: 3).asID, zone: rule.usualZone)
      ownZone = columns.value(at: 4)
    }
    guard var row = found else { return nil }
    var subjectsZone: String?
    if let id = row.memberID {
      try db.each(Self.subjectByID.binding(.text(id))) { columns in
        row.subject = columns.integer(at: 0).map(SubjectKey.init(rawValue:))
        subjectsZone = columns.text(at: 1)
      }
    }
    do {
      row.time = try StoredTime(stored: row.written)
      if let time = row.time, rule.timing.needsZone || time.isDate,
        let name = ownZone.asID ?? subjectsZone
      {
        row.zone = try Zone(parsing: name)
      }
    } catch let failure as Failure where !failure.isPassing {
      let column: String? = row.time == nil ? rule.timing.column : rule.zone
      row.fault = (column.map(failure.at) ?? failure).description
    }
    return row
  }
}

extension StoredTime {
  /// Nil for NULL, and for the empty text that some apps write in its place.
  package init?(stored: SQLValue) throws {
    switch stored {
    case .null: return nil
    case .integer(let number): try self.init(unix: Double(number))
    case .real(let number): try self.init(unix: number)
    case .text(let text) where text.trimmed.isEmpty: return nil
    case .text(let text): try self.init(parsing: text)
    case .blob: throw Failure.input("these bytes are not a time", remedy: "Store it as text.")
    }
  }

  fileprivate var isDate: Bool { if case .date = self { true } else { false } }
}

extension SQLValue {
  /// Drivers differ in how they bind, so 7, 7.0 and '7' all read as `7`.
  package var asID: String? {
    switch self {
    case .null: nil
    case .text(let text): text.trimmed.nonEmpty
    case .real(let number): Int64(exactly: number).map(String.init) ?? String(number)
    case .integer, .blob: json.plainText
    }
  }
}
