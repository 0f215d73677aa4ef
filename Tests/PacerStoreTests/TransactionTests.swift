import PacerStore
import PacerSystem
import Testing

struct TransactionTests {
  /// `OR ROLLBACK` makes SQLite end the transaction, as it does after an I/O error.
  @Test func catchingTheErrorLetsNoLaterStatementCommit() throws {
    let scratch = try ScratchStore()
    let error = #expect(throws: StoreError.self) {
      try scratch.store.write { db in
        _ = try? db.run("INSERT OR ROLLBACK INTO numbers VALUES (NULL)")
        try db.run("INSERT INTO numbers VALUES (1)")
      }
    }
    #expect(error?.message.contains("NOT NULL") == true)
    #expect(try scratch.numbers() == [])
  }

  @Test func aBadRowIsIsolatedButAShortageEndsTheBatch() throws {
    let scratch = try ScratchStore()
    func batch(meeting error: Failure) throws {
      try scratch.store.write { db in
        try db.run("INSERT INTO numbers VALUES (1)")
        _ = try db.isolating {
          try db.run("INSERT INTO numbers VALUES (2)")
          throw error
        }
      }
    }
    #expect(throws: Failure.self) { try batch(meeting: .system("cannot read a zone", code: 24)) }
    #expect(try scratch.numbers() == [])
    try batch(meeting: .input("no such zone"))
    #expect(try scratch.numbers() == [1])
  }

  @Test(arguments: [
    ("SELECT 1", true), ("INSERT INTO numbers VALUES (1)", true),
    ("CREATE TEMP TABLE t (n)", false), ("CREATE TABLE temp.t (n)", false),
    ("PRAGMA query_only = 0", false),
  ])
  func aPoolKeepsAConnectionUnlessAScriptLeftSomethingOnIt(text: String, isKept: Bool) throws {
    let scratch = try ScratchStore()
    let (pool, script) = (StorePool(size: 1), Script(text, enforcingForeignKeys: true))
    let first = try pool.lend(from: scratch.store.location) { store in
      _ = try store.write(for: script) {
        try $0.run(script, parameters: [:], mayWrite: true, shouldStop: { false }, visit: { _ in })
      }
      return store
    }
    #expect(try pool.lend(from: scratch.store.location) { $0 === first } == isKept)
  }
}
