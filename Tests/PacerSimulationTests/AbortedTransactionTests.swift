import PacerStore
import PacerSystem
import Testing

struct AbortedTransactionTests {
  /// `OR ROLLBACK` makes SQLite end the transaction, as it does after an I/O error.
  @Test func catchingTheErrorLetsNoLaterStatementCommit() throws {
    let folder: String = try Files.makeTemporaryFolder()
    defer { #expect(throws: Never.self) { try Files.remove(folder) } }
    let store: Store = try StoreLocation(path: folder + "/pacer.db").initialise(sandbox: true).store
    try store.write { try $0.run("CREATE TABLE numbers (n NOT NULL)") }
    let error: StoreError? = #expect(throws: StoreError.self) {
      try store.write { db in
        _ = try? db.run("INSERT OR ROLLBACK INTO numbers VALUES (NULL)")
        try db.run("INSERT INTO numbers VALUES (1)")
      }
    }
    #expect(error?.message.contains("NOT NULL") == true)
    #expect(try store.read { try $0.count("SELECT count(*) FROM numbers") } == 0)
  }
}
