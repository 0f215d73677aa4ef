import PacerStore
import PacerSystem
import PacerTime

/// What one value of one row is waiting for, and what has become of it. The migration describes
/// each field.
struct RowDeadline: Equatable {
  enum Outcome: String, Storable {
    case fired
    /// `Where=` did not hold at the deadline.
    case unmet
    /// Too late, under `Missed=skip`.
    case missed
  }

  /// Nil until it is stored.
  var id: Key<RowDeadline>?
  let key: SQLValue
  var value: Instant?
  var subject: SubjectKey?
  var stranger: String?
  var dueAt: Instant?
  var isAside: Bool = false
  var turn: Int64 = 0
  var rhythm: String?
  var revision: Int = 0
  var chain: Chain?
  var outcome: Outcome?
  var settledFor: Instant?
  var settledAt: Instant?
  var firings: Int = 0
  var leftAt: Instant?

  static let columns: SQL = """
    id, key, value, member, stranger, due_at, is_aside, turn, rhythm, revision, chain, outcome,
    settled_for, settled_at, firings, left_at
    """
}

extension RowDeadline {
  init(row: Row) {
    func time(at index: Int) -> Instant? { row.integer(at: index).map(Instant.init(milliseconds:)) }
    self.init(
      id: row.integer(at: 0).map(Key.init(rawValue:)), key: row.value(at: 1), value: time(at: 2),
      subject: row.integer(at: 3).map(Key.init(rawValue:)), stranger: row.text(at: 4),
      dueAt: time(at: 5), isAside: row.integer(at: 6) != 0, turn: row.integer(at: 7) ?? 0,
      rhythm: row.text(at: 8), revision: Int(row.integer(at: 9) ?? 0),
      chain: row.text(at: 10).map(Chain.init(parsing:)),
      outcome: row.text(at: 11).flatMap(Outcome.init(rawValue:)), settledFor: time(at: 12),
      settledAt: time(at: 13), firings: Int(Int32(clamping: row.integer(at: 14) ?? 0)),
      leftAt: time(at: 15))
  }
}
