import PacerSystem

/// What an admin says of a list's or a table's columns, where their names do not say it.
package struct ColumnChoices: Record, Equatable {
  /// `FIELD=HEADER`.
  package struct Choice: Record, Parsable, Equatable {
    let field: String
    let header: String

    package init(parsing text: String) throws {
      guard let (field, header) = text.cut(at: "="), !header.trimmed.isEmpty else {
        throw Failure.input(
          "\(text.quoted) is not a field and a column", remedy: "Write it like email=mail.")
      }
      (self.field, self.header) = (field.trimmed, header.trimmed)
    }

    package static let schemaName: String = "ColumnChoice"
  }

  var named: [Choice]
  var ignored: [String]

  package init(named: [Choice] = [], ignored: [String] = []) {
    self.named = named
    self.ignored = ignored
  }
}
