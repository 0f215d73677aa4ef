/// Which of a table's columns must be handled with care.
package struct Sensitivity: Sendable {
  /// They say who someone is, or are their own words or health: exported, and otherwise not shown.
  package let personal: [String]
  /// They would let someone in, and are never shown. Nor is a column of bytes.
  package let secret: [String]

  package init(personal: [String], secret: [String]) {
    self.personal = personal
    self.secret = secret
  }

  /// For a table that declares nothing, such as one of the app's.
  package init(guessedFor table: OwnTable) {
    let words: [String] = ["password", "token", "secret", "digest", "hash"]
    personal = []
    secret = table.columns.map(\.name).filter { name in
      words.contains(where: name.lowercased().contains)
    }
  }

  package func hides(_ column: OwnTable.Column) -> Bool {
    column.isBlob || secret.contains(column.name)
  }
}
