import CSQLite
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

  /// Closing the files drops this process's locks, which only another process could notice.
  private func holdsLeaver(_ path: String) throws -> Bool {
    try Files.read(path, limit: 64 << 20).firstRange(of: "leaver".bytes) != nil
  }

  /// Leaves scraps of deleted rows in the store's file, as another program's checkpoint does.
  private func leaveScraps(in scratch: ScratchStore) throws -> Connection {
    let other = try Connection(path: scratch.path)
    try other.execute(
      script: """
        CREATE TABLE notes (n INTEGER PRIMARY KEY, name UNIQUE, padding);
        WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n < 5999)
        INSERT INTO notes
        SELECT n * 31 % 6000, iif(n % 2, 'stayer-', 'leaver-') || (n * 7919 % 6007), NULL FROM s;
        UPDATE notes SET padding = zeroblob(n * 7 % 900);
        UPDATE notes SET padding = zeroblob(n * 13 % 900);
        DELETE FROM notes WHERE name GLOB 'leaver*';
        """)
    try #require(try holdsLeaver(scratch.store.location.walPath))
    return other
  }

  @Test func aPassClearsWhatAnotherProgramCheckpointed() throws {
    let scratch = try ScratchStore()
    let other: Connection = try leaveScraps(in: scratch)
    try other.execute(script: "PRAGMA wal_checkpoint(TRUNCATE)")
    try #require(try holdsLeaver(scratch.path))
    let rows: SQL = "SELECT n || name || hex(padding) FROM notes"
    let before: [String] = try Transaction(connection: other, now: .earliest).all(rows)

    var scrub = FileScrub()
    var batches: Int = 1
    while try !scrub.advance(in: scratch.store) { batches += 1 }
    #expect(batches > 1)
    #expect(try !holdsLeaver(scratch.path))
    let fresh = try Transaction(connection: Connection(path: scratch.path), now: .earliest)
    #expect(try fresh.all(rows) == before)
    #expect(try fresh.all("PRAGMA integrity_check") == ["ok"])
    try scratch.add(1)
  }

  @Test func aPassWritesNothingDuringACheckpoint() throws {
    let scratch = try ScratchStore()
    let other: Connection = try leaveScraps(in: scratch)
    try other.execute(script: "PRAGMA wal_checkpoint(TRUNCATE)")
    try other.call(on: other.file, to: "begin a checkpoint") {
      $1.xShmLock($0, 1, 1, SQLITE_SHM_LOCK | SQLITE_SHM_EXCLUSIVE)
    }
    var scrub = FileScrub()
    for _ in 0..<20 { #expect(try !scrub.advance(in: scratch.store)) }
    #expect(try withExtendedLifetime(other) { try holdsLeaver(scratch.path) })
  }

  @Test(arguments: [false, true])
  func aCommitCarriesNoOldScrapIntoTheLog(isReadFromFile: Bool) throws {
    let scratch = try ScratchStore()
    let other: Connection = try leaveScraps(in: scratch)
    if isReadFromFile { try other.execute(script: "PRAGMA wal_checkpoint(TRUNCATE)") }
    // A reader keeps Pacer from checkpointing.
    try other.execute(script: "BEGIN; SELECT count(*) FROM notes")
    let location: StoreLocation = scratch.store.location
    let start: Int = location.walBytes
    try scratch.store.write { try $0.run("UPDATE notes SET name = upper(name)") }
    let added: ArraySlice<UInt8> = try Files.read(location.walPath, limit: 64 << 20)[start...]
    #expect(added.firstRange(of: "STAYER".bytes) != nil)
    #expect(added.firstRange(of: "leaver".bytes) == nil)
    try other.execute(script: "COMMIT")
  }
}
