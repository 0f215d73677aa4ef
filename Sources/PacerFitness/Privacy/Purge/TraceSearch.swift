import PacerEngine
import PacerStore
import PacerSystem

/// Finds the rows of the history that may mention a member. No index can, and reading them all
/// under the write lock would stop the app for seconds, so it reads a slice at a time beforehand.
struct TraceSearch: Sendable {
  private struct Haystack: Sendable {
    let table: SQL
    let columns: [SQL]
    var searchedTo: Int64 = 0
    var found: [Int64] = []
    var isDone: Bool = false
  }

  let member: MemberKey
  private let needles: [String]
  private var haystacks: [Haystack] = [
    Haystack(table: "pacer_outbox", columns: ["address", "data"]),
    Haystack(table: "pacer_audit", columns: ["subject", "before", "after"]),
    Haystack(table: "pacer_runs", columns: ["payload", "result"]),
    Haystack(table: "pacer_run_attempts", columns: ["result", "output"]),
  ]

  private static let slice: Int = 2000

  init(for member: MemberKey, in db: Transaction) throws {
    self.member = member
    // As plain text, so that a damaged row gets as far as the purge, which sets it aside.
    let row: (String, String?, String?, String?, Bool)? = try db.first(
      "SELECT id, email, phone, name, role != 'member' FROM pacer_members WHERE key = \(member)")
    let words: [String] = [row?.1, row?.2, row?.3].compactMap { $0?.nonEmpty }
    needles = words.map(Self.asInJSON) + [row?.0.json.text].compactMap { $0 }
    if row?.4 == true { haystacks.append(Haystack(table: "pacer_events", columns: ["data"])) }
  }

  var isDone: Bool { haystacks.allSatisfy(\.isDone) }

  mutating func advance(in db: Transaction) throws {
    guard let index = haystacks.firstIndex(where: { !$0.isDone }) else { return }
    let haystack: Haystack = haystacks[index]
    let tests: [SQL] = haystack.columns.flatMap { column in
      needles.map { "instr(\(column), \($0))" as SQL }
    }
    let rows: [(Int64, Bool?)] = try db.all(
      """
      SELECT rowid, \((tests + ["0"]).joined(by: " OR ")) FROM \(haystack.table)
      WHERE rowid > \(haystack.searchedTo) ORDER BY rowid LIMIT \(Self.slice)
      """)
    haystacks[index].found += rows.filter { $0.1 == true }.map(\.0)
    haystacks[index].searchedTo = rows.last?.0 ?? haystack.searchedTo
    haystacks[index].isDone = rows.count < Self.slice
  }

  /// A condition for the rows that were found, and those added since.
  func suspects(in table: SQL) -> SQL {
    guard let haystack = haystacks.first(where: { $0.table.text == table.text }) else { return "1" }
    return """
      rowid IN (SELECT value FROM json_each(\(haystack.found.json))
        UNION ALL SELECT rowid FROM \(table) WHERE rowid > \(haystack.searchedTo))
      """
  }

  static func asInJSON(_ word: String) -> String { String(word.json.text.dropFirst().dropLast()) }
}
