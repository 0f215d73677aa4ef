/// Which of a table's columns must be handled with care.
package struct Sensitivity: Sendable {
  /// Columns that identify someone, or hold their own words or health data. They appear in exports,
  /// and are otherwise not shown.
  package let personal: [String]
  /// Columns that hold credentials. They are never shown, and nor is any BLOB column.
  package let secret: [String]

  package init(personal: [String], secret: [String]) {
    self.personal = personal
    self.secret = secret
  }

  /// For a table that declares nothing, such as one of the app's.
  package init(guessedFor table: OwnTable) {
    personal = []
    secret = table.columns.map(\.name).filter(Self.looksSecret)
  }

  package static func looksSecret(_ column: String) -> Bool {
    ["password", "token", "secret", "digest", "hash"].contains(where: column.lowercased().contains)
  }

  package func hides(_ column: OwnTable.Column) -> Bool {
    column.isBlob || secret.contains(column.name)
  }
}
