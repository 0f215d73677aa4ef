import PacerMembers
import PacerSystem

/// A member list's columns, as its header and its first rows show them to be.
struct ListColumns {
  var map: ColumnMap
  /// The titles of those that mark some row's account as closed.
  private var closures: [String] = []

  /// By title, whether a yes in the column closes the account, or a no does.
  private static let closingAnswers: [String: Bool] = [
    "isactive": false, "active": false, "enabled": false, "disabled": true, "blocked": true,
    "banned": true, "banneduntil": true, "deleted": true, "isdeleted": true, "deletedat": true,
  ]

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
    let rows: [(Int) -> String] = sample.filter { !isRepeatedHeader($0) }.map { $0.cell }
    map.dropLookalikes(judgingBy: rows)
    closures = map.unknown.filter { position in
      let answers: [Bool] = rows.map { $0(position) }.filter { !MemberFields.isBlank($0) }
        .map { !["0", "f", "false", "no"].contains($0.folded) }
      return Self.closingAnswers[map.header[position].folded].map(answers.contains) ?? false
    }.map { map.header[$0] }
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
      + closures.map {
        "\($0.quoted) marks some accounts as closed, but every row makes an active member. "
          + "Take those rows out."
      }
  }

  /// Lists that were joined together repeat their header.
  func isRepeatedHeader(_ row: CSVRow) -> Bool { row.cells.starts(with: map.header) }

  /// One text for each of the `fields`.
  func values(in row: CSVRow) throws -> [String] {
    if let stray = row.cells.dropFirst(map.header.count).first(where: { !$0.isEmpty }) {
      throw Failure.input(
        "the row has more cells than the header's \(map.header.count), "
          + "leaving \(stray.quoted) over",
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
    if cell.utf8.first == UInt8(ascii: "'") {
      // A name may start with one of its own, but then the row's other cells do not.
      let isMark: Bool =
        cell.contains { $0.isNumber || $0 == "@" } || cells.count { $0.first == "'" } > 1
      if isMark { return String(cell.dropFirst()) }
    }
    guard cell.utf8.contains(UInt8(ascii: ":")), let mark = cell.firstRange(of: ":::") else {
      return cell
    }
    return cell[..<mark.lowerBound].trimmed
  }
}
