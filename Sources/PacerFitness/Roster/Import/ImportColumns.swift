import PacerMembers
import PacerStore
import PacerSystem

/// What the header of a member list says each column holds.
struct ImportColumns {
  struct Column {
    let position: Int
    let field: MemberField
  }

  private static let identifiers: [MemberField] = [.id, .email, .phone]
  private static let givenNames: Set<String> = ["firstname", "givenname", "forename"]
  private static let familyNames: Set<String> = ["lastname", "familyname", "surname"]

  private(set) var known: [Column] = []
  private(set) var warnings: [String] = []
  private let features: FeatureSet
  private let header: [String]
  /// Where the given and family names are, if the list has them in place of one name.
  private var nameParts: [Int] = []

  /// Tells a header from a title above it, such as `Phone:,+20 100 123 4567`.
  static func isHeader(_ cells: [String], among features: FeatureSet) -> Bool {
    let fields: [MemberField] = cells.compactMap(features.field(named:))
    let namesIdentifier: Bool = fields.contains(where: identifiers.contains)
    let hasLabel: Bool = cells.contains { $0.last == ":" }
    return fields.count > 1 || (namesIdentifier && !hasLabel)
  }

  init(header cells: [String], among features: FeatureSet) throws {
    self.features = features
    header = Array(cells.reversed().drop(while: \.isEmpty).reversed())
    if !header.contains(where: { features.field(named: $0) == .fullName }) {
      nameParts = [Self.givenNames, Self.familyNames].compactMap { names in
        header.firstIndex { names.contains($0.folded) }
      }
    }
    for position in header.indices where !nameParts.contains(position) { try adopt(position) }
    if let first = nameParts.first {
      known.append(Column(position: first, field: .fullName))
    }
    guard known.contains(where: { Self.identifiers.contains($0.field) }) else {
      throw Failure.input(
        "the header has no id, email or phone column among "
          + header.joined(separator: ", ").quoted,
        remedy: "Name one of them, so that members can be told apart.")
    }
  }

  /// Lists that were joined together repeat their header.
  func isRepeatedHeader(_ row: CSVRow) -> Bool { row.cells.starts(with: header) }

  /// One text for each known column.
  func values(in row: CSVRow) throws -> [String] {
    if let stray = row.cells.dropFirst(header.count).first(where: { !$0.isEmpty }) {
      throw Failure.input(
        "the row has more cells than the header's \(header.count), leaving \(stray.quoted) over",
        remedy: "Put quotes around a value that holds the delimiter, or name the column.")
    }
    func cell(_ position: Int) -> String {
      position < row.cells.count ? Self.unwrapped(row.cells[position]) : ""
    }
    return known.map { column in
      guard column.position == nameParts.first else { return cell(column.position) }
      return nameParts.map(cell).filter { !MemberFields.isBlank($0) }.joined(separator: " ")
    }
  }

  private mutating func adopt(_ position: Int) throws {
    let title: String = header[position]
    guard let field = features.field(named: title) else {
      let nearest: String? = nearestName(to: title, among: features.fields.map(\.name))
      warnings.append(
        (title.isEmpty ? "ignoring unnamed column \(position + 1)" : "ignoring unknown column ")
          + (title.nonEmpty?.quoted ?? "") + (nearest.map { ". Did you mean '\($0)'?" } ?? ""))
      return
    }
    if let twin = known.first(where: { $0.field == field }) {
      throw Failure.input(
        "the columns \(header[twin.position].quoted) and \(title.quoted) both mean "
          + field.name,
        remedy: "Remove or rename one of them.")
    }
    known.append(Column(position: position, field: field))
  }

  /// Exports write `="007"` so that a spreadsheet keeps the value as text.
  private static func unwrapped(_ cell: String) -> String {
    guard cell.utf8.starts(with: "=\"".utf8), cell.count > 2, cell.last == "\"" else { return cell }
    return String(cell.dropFirst(2).dropLast())
  }
}
