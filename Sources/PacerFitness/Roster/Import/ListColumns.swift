import PacerMembers
import PacerSystem

/// A member list's columns, as its header and its first rows show them to be.
struct ListColumns {
  var map: ColumnMap

  init(header: [String], sample: [CSVRow], choices: ColumnChoices, among features: FeatureSet)
    throws
  {
    map = try ColumnMap(header: header, choices: choices, among: features)
    guard map.sources.contains(where: { ColumnMap.identifiers.contains($0.field) }) else {
      throw Failure.input(
        "the header has no id, email or phone column among "
          + map.header.joined(separator: ", ").quoted,
        remedy: "Say which is which, as --column email=HEADER, so that members can be told apart.")
    }
    map.dropLookalikes(judgingBy: sample.filter { !isRepeatedHeader($0) }.map { $0.cell })
  }

  var fields: [MemberField] { map.sources.map(\.field) }

  /// What each column is read as, in the list's order.
  var mapping: [MemberImport.Column] {
    map.header.enumerated().map { position, title in
      MemberImport.Column(
        header: title, field: map.sources.first { $0.positions.contains(position) }?.field.name)
    }
  }

  func warnings(among features: FeatureSet) -> [String] {
    let titles: [(title: String, meant: String?)] = map.unknown.map {
      (
        map.header[$0].nonEmpty?.quoted ?? "number \($0 + 1)",
        nearestName(to: map.header[$0], among: features.fields.map(\.name))
      )
    }
    // An export may have dozens, which would bury the warnings that matter.
    let strange: [String] = titles.filter { $0.meant == nil }.map(\.title)
    let noun: String = strange.count == 1 ? "column" : "columns"
    return (strange.isEmpty ? [] : ["ignoring unknown \(noun) \(strange.joined(separator: ", "))"])
      + titles.compactMap { title, meant in
        meant.map { "ignoring unknown column \(title). Did you mean '\($0)'?" }
      } + map.warnings
  }

  /// Whether the title says that the column's times are not the member's own.
  func isInUTC(_ source: ColumnMap.Source) -> Bool {
    map.titles(of: source).contains { $0.folded.hasSuffix("utc") || $0.folded.hasSuffix("gmt") }
  }

  /// Lists that were joined together repeat their header.
  func isRepeatedHeader(_ row: CSVRow) -> Bool { row.cells.starts(with: map.header) }

  /// One text for each of the `fields`.
  func values(in row: CSVRow) throws -> [String] {
    if let stray = row.cells.dropFirst(map.header.count).first(where: { !$0.isEmpty }) {
      throw Failure.input(
        "the row has more cells than the header's \(map.header.count), leaving \(stray.quoted) over",
        remedy: "Put quotes around a value that holds the delimiter, or name the column.")
    }
    return map.values(in: row.cell)
  }
}

extension CSVRow {
  /// Exports write `="007"` or `'007` so that a spreadsheet keeps the value as text, and Google's
  /// writes several values as `one ::: two`.
  fileprivate func cell(_ position: Int) -> String {
    guard position < cells.count else { return "" }
    let cell: String = cells[position]
    if cell.utf8.starts(with: "=\"".utf8), cell.count > 2, cell.last == "\"" {
      return String(cell.dropFirst(2).dropLast())
    }
    if cell.utf8.first == UInt8(ascii: "'"), cell.utf8.dropFirst().first?.isDigit == true {
      return String(cell.dropFirst())
    }
    guard cell.utf8.contains(UInt8(ascii: ":")), let mark = cell.firstRange(of: ":::") else {
      return cell
    }
    return cell[..<mark.lowerBound].trimmed
  }
}
