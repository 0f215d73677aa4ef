import PacerSystem
import Testing

@testable import PacerStore

struct IdentityTests {
  @Test(arguments: ["", "-wal"])
  func nothingIsAcknowledgedOnceAFileIsDeleted(suffix: String) throws {
    let scratch = try ScratchStore()
    #expect(throws: StoreLost.self) {
      try scratch.store.write { db in
        try db.run("INSERT INTO numbers VALUES (1)")
        try Files.remove(scratch.path + suffix)
      }
    }
    #expect(throws: StoreLost.self) { try scratch.store.location.open() }
  }

  @Test func anOlderCopyOfItselfWrittenOverItIsNoticed() throws {
    let scratch = try ScratchStore()
    _ = try scratch.store.backUp(to: scratch.folder + "/old.db") {}
    #expect(try scratch.store.trimLog())
    try scratch.add(1)
    try Files.overwrite(Files.read(scratch.folder + "/old.db", limit: .max), at: scratch.path)
    #expect(throws: StoreLost.self) { try scratch.add(2) }
  }

  @Test func checkpointsAndVacuumsByOthersAreNoChangeOfIdentity() throws {
    let scratch = try ScratchStore()
    let app = try Connection(path: scratch.path)
    let upkeep = ["PASSIVE", "RESTART", "TRUNCATE"].map { "PRAGMA wal_checkpoint(\($0))" }
    for (index, statement) in (upkeep + ["VACUUM"] + upkeep).enumerated() {
      try app.execute(script: "CREATE TABLE t\(index) (n); \(statement)")
      try scratch.add(index)
    }
    #expect(try scratch.numbers() == Array(0..<7))
  }

  @Test func aProcessOfAnotherNamespaceLivesAsLongAsItsLock() throws {
    let scratch = try ScratchStore()
    let stranger = try #require(
      ProcessIdentity(rawValue: "\(ProcessIdentity.current.bootID):1:7:4026530000"))
    var lock = try FileLock(path: scratch.store.location.lockPath, exclusive: false)
    try lock?.sign(as: stranger)
    #expect(try scratch.store.isAlive(stranger))
    lock = nil
    #expect(try !scratch.store.isAlive(stranger))
  }
}
