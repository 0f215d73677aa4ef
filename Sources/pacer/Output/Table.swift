import PacerStore
import PacerSystem

/// Records in aligned columns.
struct Table<Row>: Sendable {
  /// Any property whose type is a `JSONValue`.
  typealias Property = any PartialKeyPath<Row> & Sendable

  private let columns: [(title: String, cell: @Sendable (Row) -> JSON)]
  /// Said in place of an empty table.
  private let whenEmpty: String

  init(_ properties: KeyValuePairs<String, Property>, whenEmpty: String = "") {
    self.init(
      computing: properties.map { title, property in
        (title, { @Sendable in ($0[keyPath: property] as? any JSONValue)?.json ?? .null })
      }, whenEmpty: whenEmpty)
  }

  init(computing columns: [(title: String, cell: @Sendable (Row) -> JSON)], whenEmpty: String = "")
  {
    self.columns = columns
    self.whenEmpty = whenEmpty
  }

  func render(_ rows: [Row]) -> String {
    guard !rows.isEmpty else { return whenEmpty }
    let cells: [[String]] =
      [columns.map { $0.title.uppercased() }]
      + rows.map { row in columns.map { $0.cell(row).forPeople.clipped(to: 100) } }
    let widths: [Int] = columns.indices.map { column in cells.map { $0[column].count }.max() ?? 0 }
    return cells.map { row in
      let padded: [String] = zip(row, widths).dropLast().map { $0.filled(to: $1) }
      return (padded + row.suffix(1)).joined(separator: "  ")
    }.joined(separator: "\n")
  }
}

extension JSON {
  /// On one line, and safe to print whatever a member typed.
  var forPeople: String {
    switch self {
    case .null: "-"
    case .bool(let flag): flag ? "yes" : "no"
    case .array(let elements): elements.map(\.forPeople).joined(separator: ", ").nonEmpty ?? "none"
    case .object(let fields):
      fields.filter { $0.value != .null }.map { "\($0.name.asLabel) \($0.value.forPeople)" }
        .joined(separator: ", ")
    default: plainText.printable
    }
  }
}

extension String {
  func filled(to width: Int) -> String {
    self + String(repeating: " ", count: Swift.max(0, width - count))
  }

  /// A field's name as a heading: `next_due_at` becomes `next due`.
  var asLabel: String {
    String((hasSuffix("_at") ? dropLast(3) : self[...]).map { $0 == "_" ? " " : $0 }).printable
  }
}
