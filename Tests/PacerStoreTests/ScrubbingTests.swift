import PacerSystem
import Testing

@testable import PacerStore

struct ScrubbingTests {
  /// Rows that grow and shrink make SQLite move cells about. The blobs fill overflow pages with the
  /// bytes that start a b-tree page, and `auto_vacuum` adds pointer maps.
  @Test(arguments: ["NONE", "INCREMENTAL"], [512, 4096, 65536])
  func deletedRowsLeaveNoCopyAndOthersStayWhole(vacuum: String, pageSize: Int) throws {
    let scratch = try ScratchStore(
      startingWith: "PRAGMA page_size = \(pageSize); PRAGMA auto_vacuum = \(vacuum)")
    let store = scratch.store
    let blob = [UInt8]((0..<70_000).map { [2, 10, 13, 1][$0 % 7 % 4] })
    try store.write { db in
      try db.run("CREATE TABLE notes (n INTEGER PRIMARY KEY, name UNIQUE, padding)")
      for n in 0..<6000 {
        let name = "\(n.isMultiple(of: 2) ? "leaver" : "stayer")-\(n * 7919 % 6007)"
        try db.run("INSERT INTO notes VALUES (\(n * 31 % 6000), \(name), NULL)")
      }
      for step in [7, 13, 3] {
        try db.run("UPDATE notes SET padding = zeroblob(n * \(step) % 200)")
      }
      try db.run("UPDATE notes SET padding = \(blob) WHERE n % 301 = 0")
    }
    let others: SQL = "SELECT n || name || hex(padding) FROM notes WHERE name GLOB 'stayer*'"
    let before: [String] = try store.read { try $0.all(others) }
    try store.write { try $0.run("DELETE FROM notes WHERE name GLOB 'leaver*'") }
    #expect(try store.eraseLog())

    let fresh = try store.location.open()
    #expect(try fresh.read { try $0.all(others) } == before)
    #expect(try fresh.read { try $0.all("PRAGMA integrity_check") } == ["ok"])
    #expect(try fresh.read { try $0.count("PRAGMA page_size") } == pageSize)
    let bytes = try Files.read(scratch.path, limit: 64 << 20)
    #expect(bytes.firstRange(of: "stayer".bytes) != nil)
    #expect(bytes.firstRange(of: "leaver".bytes) == nil)
  }
}
