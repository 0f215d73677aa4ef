import PacerStore
import PacerSystem

/// What the names in a rule's file come to in the store.
extension RowRule {
  func findTable(among views: [RuleView], in db: Transaction) throws
    -> (TableShape, RuleView?)
  {
    let (name, key, allowed): (String, String, [RuleView]) =
      if case .table(let name) = source { (name, "Table", views) } else {
        (RuleView.events.name, "On", [.events])
      }
    return try blaming(key) {
      guard let shape = try TableShape(named: name, in: db) else {
        throw Failure.unknown(
          "table", name, among: try TableShape.namesOfTheApps(in: db) + views.map(\.name))
      }
      if let view = allowed.first(where: { $0.name == shape.name }) { return (shape, view) }
      guard shape.isTheApps else {
        throw Failure.input(
          "a rule cannot follow the changes of \(shape.name.quoted)",
          remedy: "Name one of the app's ordinary tables, or \(views.map(\.name).asEnglishList).")
      }
      return (shape, nil)
    }
  }

  func findKey(of shape: TableShape, _ view: RuleView?) throws -> TableShape.Column {
    let unique: [String] = view.map { [$0.key] } ?? shape.uniqueColumns
    let remedy: String =
      unique.isEmpty
      ? "Give the table a column with a unique index." : "Set Key= to \(unique.asEnglishList)."
    return try blaming(key == nil ? "Table" : "Key") {
      let primary: [TableShape.Column] = shape.columns.filter(\.isKey)
      guard let name = key ?? view?.key ?? (primary.count == 1 ? primary[0].name : nil) else {
        throw Failure.input("\(shape.name.quoted) has no primary key of one column", remedy: remedy)
      }
      if TableTriggers.rowidNames.contains(name.lowercased()), !unique.contains(name) {
        throw Failure.input("VACUUM may renumber a rowid", remedy: remedy)
      }
      let column: TableShape.Column = try shape.column(named: name)
      guard unique.contains(column.name) else {
        throw Failure.input("\(column.name.quoted) is not unique", remedy: remedy)
      }
      return column
    }
  }

  /// The events that it is on. It never hears of what it brought about, unless it names its own
  /// event in full.
  var eventFilter: SQL? {
    guard let isOfType = eventTypes(of: "type") else { return nil }
    return """
      \(isOfType) AND NOT CASE WHEN type GLOB 'job.*'
        THEN json_extract(data, '$.job') IS \(SQL(literal: job.rawValue))
        WHEN type GLOB 'message.*'
        THEN json_extract(data, '$.kind') IS \(SQL(literal: message?.kind ?? "")) ELSE 0 END
      """
  }

  func eventTypes(of column: SQL) -> SQL? {
    guard case .events(let patterns) = source else { return nil }
    let tests: [SQL] = patterns.map { pattern in
      let match: SQL = "\(column) GLOB \(SQL(literal: pattern.text))"
      return pattern.isFamily ? "\(match) AND \(column) != \(SQL(literal: event.rawValue))" : match
    }
    return "(\(tests.joined(by: " OR ")))"
  }
}
