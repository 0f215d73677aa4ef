import PacerTime

extension Transaction {
  /// A private database for working data too large for memory. Its file has no name, so nothing
  /// is left behind however the process ends.
  package static func scratch(schema: String) throws -> Transaction {
    let connection = try Connection(filename: "", calling: "the file in $TMPDIR")
    try connection.execute(
      script: """
        PRAGMA journal_mode = OFF; PRAGMA secure_delete = OFF; PRAGMA temp_store = FILE;
        BEGIN; \(schema)
        """)
    return Transaction(connection: connection, now: .earliest)
  }
}
