import PacerEngine
import PacerStore
import PacerSystem

/// All that a row can name a member by.
package struct DataSubject {
  package let key: MemberKey
  package let id: String
  /// The emails and phones that the member proved or was given. A former address is left out if a
  /// member holds it now.
  let addresses: [String]

  /// Nil if the member has no row, as after restoring a backup from before they joined. The columns
  /// are read as plain text, so that a member whose row is damaged can still be purged.
  package init?(_ key: MemberKey, in scope: Scope) throws {
    struct Names: Decodable {
      let id: String
      let email: String?
      let phone: String?
    }
    guard
      let names: Names = try scope.db.record(
        "SELECT id, email, phone FROM pacer_members WHERE key = \(key)")
    else { return nil }
    (self.key, id) = (key, names.id)
    let former: [String] = try scope.db.all(
      """
      SELECT address FROM pacer_former_addresses WHERE member = \(key)
        AND NOT EXISTS (SELECT 1 FROM pacer_members WHERE email = address OR phone = address)
      """)
    let present: [String] = [names.email, names.phone].compactMap { $0 }
    addresses = try present.dropFirst(scope.members.isProved(key) ? 0 : 1) + former
  }
}

/// One way in which a table's rows are about a member. Outside the inboxes, an index finds them.
package struct DataLink: Sendable {
  /// What a purge does to the rows.
  package enum Fate: Sendable {
    case deleted, kept
    /// After these assignments, `rows` no longer finds them.
    case changed(SQL)
  }

  package let rows: @Sendable (DataSubject) -> SQL
  package private(set) var fate: Fate = .deleted
  package private(set) var isExported: Bool = false
  /// Whether there may be too many for one transaction.
  package private(set) var isBatched: Bool = false

  package init(_ rows: @escaping @Sendable (DataSubject) -> SQL) { self.rows = rows }

  /// The row is the member's own.
  package static let own: DataLink = key("member").exported
  package static let history: DataLink = own.batched
  /// An inbox row about the member.
  package static let report: DataLink = reported("member").exported

  /// A message with this among its values tells someone else of its `member`'s health. A purge
  /// deletes it, where any other only loses the id.
  package static let healthMark: String = "about_health"

  package static func key(_ column: SQL) -> DataLink { DataLink { "\(column) = \($0.key)" } }

  /// The row is someone else's, and only this link to the member is emptied.
  package static func link(_ column: SQL) -> DataLink {
    key(column).erased(by: "\(column) = NULL").batched
  }

  package static func address(_ column: SQL, where condition: SQL = "1") -> DataLink {
    DataLink { "\(condition) AND \(column) IN \(list: $0.addresses)" }
  }

  /// A field of a JSON column holds the member's id.
  package static func id(at path: String, in column: SQL, where condition: SQL = "1") -> DataLink {
    DataLink { "\(condition) AND \(field(path, in: column)) = \($0.id)" }.batched
  }

  /// Links for task payloads, which name their member in a `member`, `email` or `phone` field.
  /// `path` is where the payload is within the JSON column.
  package static func payloads(at path: String = "", in column: SQL, where condition: SQL = "1")
    -> [DataLink]
  {
    [
      id(at: path + "member", in: column, where: condition),
      address(field(path + "email", in: column, read: asEmail), where: condition).batched,
      address(field(path + "phone", in: column, read: asPhone), where: condition).batched,
    ]
  }

  /// An inbox's column without the spacing that an id may come with.
  static func trimmed(_ column: SQL) -> SQL {
    "trim(CAST(\(column) AS TEXT), char(9, 10, 11, 12, 13, 32, 133, 160, 8239, 12288))"
  }

  /// An inbox's column holds the id, whether as text, as a number or as bytes.
  package static func reported(_ column: SQL) -> DataLink {
    DataLink {
      """
      (\(trimmed(column)) = \($0.id)
        OR typeof(\(column)) = 'real' AND CAST(CAST(\(column) AS INTEGER) AS TEXT) = \($0.id))
      """
    }.batched
  }

  /// An inbox's column holds an address, in any case and with any spacing.
  package static func reportedAddress(_ column: SQL) -> DataLink {
    let text: SQL = "CAST(\(column) AS TEXT)"
    return DataLink {
      "(\(asEmail(text)) IN \(list: $0.addresses) OR \(asPhone(text)) IN \(list: $0.addresses))"
    }.batched
  }

  /// Where Pacer itself has put a coach into someone else's record.
  package static func coach(in column: SQL) -> DataLink {
    DataLink.id(at: "coach", in: column)
      .erased(by: "\(column) = json_replace(\(column), '$.coach', NULL, '$.coach_name', NULL)")
  }

  package var exported: DataLink { with { $0.isExported = true } }
  package var kept: DataLink { with { $0.fate = .kept } }
  package var batched: DataLink { with { $0.isBatched = true } }

  package func erased(by assignments: SQL) -> DataLink { with { $0.fate = .changed(assignments) } }

  private func with(_ change: (inout DataLink) -> Void) -> DataLink {
    var link: DataLink = self
    change(&link)
    return link
  }

  private static func asEmail(_ text: SQL) -> SQL { "lower(trim(\(text)))" }

  private static func asPhone(_ text: SQL) -> SQL {
    let bare: SQL = " -().".reduce(text) { "replace(\($0), '\(SQL(trusted: String($1)))', '')" }
    return "'+' || ltrim(\(bare), '+0')"
  }

  /// SQL that reads a JSON field, ending in a value for the caller to compare. It must match the
  /// field's index expression exactly, or SQLite will not use the index.
  private static func field(_ path: String, in column: SQL, read: (SQL) -> SQL = { $0 }) -> SQL {
    // The partial index holds only rows whose text contains this name. Every event has a `data`
    // key, so the name after it is used instead.
    let name: Substring = path.trimmingPrefix("data.").prefix { $0 != "." }
    return """
      instr(\(column), '"\(SQL(trusted: String(name)))"') AND json_valid(\(column))
      AND \(read("CAST(json_extract(\(column), '$.\(SQL(trusted: path))') AS TEXT)"))
      """
  }
}
