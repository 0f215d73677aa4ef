import PacerEngine
import PacerStore
import PacerSystem

/// All that a row can name a member by.
struct Person {
  let key: MemberKey
  let id: String
  /// Those that they proved or were given, now or earlier, and that no other member has since.
  let addresses: [String]

  /// Nil if a restore has gone back to before they joined.
  init?(_ key: MemberKey, in db: Transaction) throws {
    guard let id: String = try db.value("SELECT id FROM pacer_members WHERE key = \(key)") else {
      return nil
    }
    (self.key, self.id) = (key, id)
    let present: (String?, String?, Bool)? = try db.first(
      "SELECT email, phone, \(Accounts.isUnproved) FROM pacer_members m WHERE key = \(key)")
    let former: [String] = try db.all(
      """
      SELECT address FROM pacer_former_addresses WHERE member = \(key)
        AND NOT EXISTS (SELECT 1 FROM pacer_members WHERE email = address OR phone = address)
      """)
    addresses =
      [present?.0, present?.1].compactMap { $0 }.dropFirst(present?.2 == true ? 1 : 0) + former
  }
}

/// One way in which a table's rows are about a member. Outside the inboxes, an index finds them.
struct Tie: Sendable {
  /// What a purge does to the rows.
  enum Fate {
    case deleted, kept
    /// After these assignments, `rows` no longer finds them.
    case changed(SQL)
  }

  let rows: @Sendable (Person) -> SQL
  private(set) var fate: Fate = .deleted
  private(set) var isExported: Bool = false
  /// Whether there may be too many for one transaction.
  private(set) var isBatched: Bool = false

  init(_ rows: @escaping @Sendable (Person) -> SQL) { self.rows = rows }

  /// The row is the member's own.
  static let own: Tie = key("member").exported
  static let history: Tie = own.batched

  static func key(_ column: SQL) -> Tie { Tie { "\(column) = \($0.key)" } }

  /// The row is someone else's, and only this link to the member is emptied.
  static func link(_ column: SQL) -> Tie { key(column).erased(by: "\(column) = NULL").batched }

  static func address(_ column: SQL, where condition: SQL = "1") -> Tie {
    Tie { "\(condition) AND \(column) IN \(list: $0.addresses)" }
  }

  /// A field of a JSON column holds the member's id.
  static func id(at path: String, in column: SQL, where condition: SQL = "1") -> Tie {
    Tie { "\(condition) AND \(field(path, in: column)) = \($0.id)" }.batched
  }

  /// A task says whose it is by a field of its payload, which stands at `path` in the column.
  static func payloads(at path: String = "", in column: SQL, where condition: SQL = "1") -> [Tie] {
    [
      id(at: path + "member", in: column, where: condition),
      address(field(path + "email", in: column, read: asEmail), where: condition).batched,
      address(field(path + "phone", in: column, read: asPhone), where: condition).batched,
    ]
  }

  /// An inbox's column holds the id, whether as text, as a number or as bytes.
  static func reported(_ column: SQL) -> Tie {
    Tie {
      """
      (trim(CAST(\(column) AS TEXT), char(9, 10, 13, 32)) = \($0.id)
        OR typeof(\(column)) = 'real' AND CAST(CAST(\(column) AS INTEGER) AS TEXT) = \($0.id))
      """
    }.batched
  }

  /// An inbox's column holds an address, in any case and with any spacing.
  static func reportedAddress(_ column: SQL) -> Tie {
    let text: SQL = "CAST(\(column) AS TEXT)"
    return Tie {
      "(\(asEmail(text)) IN \(list: $0.addresses) OR \(asPhone(text)) IN \(list: $0.addresses))"
    }.batched
  }

  var exported: Tie { with { $0.isExported = true } }
  var kept: Tie { with { $0.fate = .kept } }
  var batched: Tie { with { $0.isBatched = true } }

  func erased(by assignments: SQL) -> Tie { with { $0.fate = .changed(assignments) } }

  private func with(_ change: (inout Tie) -> Void) -> Tie {
    var tie: Tie = self
    change(&tie)
    return tie
  }

  private static func asEmail(_ text: SQL) -> SQL { "lower(trim(\(text)))" }

  private static func asPhone(_ text: SQL) -> SQL {
    let bare: SQL = " -().".reduce(text) { "replace(\($0), '\(SQL(trusted: String($1)))', '')" }
    return "'+' || ltrim(\(bare), '+0')"
  }

  /// To the letter as in the field's index, and ready for a comparison to follow.
  private static func field(_ path: String, in column: SQL, read: (SQL) -> SQL = { $0 }) -> SQL {
    // The index leaves out rows without this name. Every event has `data`, so that would not do.
    let name: Substring = path.trimmingPrefix("data.").prefix { $0 != "." }
    return """
      instr(\(column), '"\(SQL(trusted: String(name)))"') AND json_valid(\(column))
      AND \(read("CAST(json_extract(\(column), '$.\(SQL(trusted: path))') AS TEXT)"))
      """
  }
}
