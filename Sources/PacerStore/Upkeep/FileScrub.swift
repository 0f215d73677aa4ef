import CSQLite
import PacerSystem

/// One pass of `PageScrubber` over the store's file, for the pages that another program's
/// checkpoints put there. It changes only bytes that SQLite never reads, so it needs no log, holds
/// up no reader or writer, and may stop anywhere.
package struct FileScrub {
  private var nextPage: Int = 0

  private static let bytesPerBatch: Int = 1 << 20
  /// From the format of the WAL index. Whoever writes to the store's file holds this lock.
  private static let checkpointLock: Int32 = 1

  package init() {}

  /// Does one batch. Returns true once the whole file is scrubbed, and that is on disk.
  package mutating func advance(in store: Store) throws -> Bool {
    let (size, hasLog): (Int, Bool) = try store.read {
      (try $0.count("PRAGMA page_size"), try $0.value("PRAGMA journal_mode") == "wal")
    }
    // Only a throwaway copy has no log.
    guard hasLog else { return true }
    try store.confirmIdentity()
    let connection: Connection = store.connection
    do {
      try Self.setLock(SQLITE_SHM_LOCK, on: connection)
    } catch let error as StoreError where error.isBusy {
      Thread.sleep(microseconds: 1000)
      return false
    }
    let outcome: Result<Bool, any Error> = Result { try scrubBatch(ofSize: size, on: connection) }
    try Self.setLock(SQLITE_SHM_UNLOCK, on: connection)
    return try outcome.get()
  }

  private mutating func scrubBatch(ofSize size: Int, on connection: Connection) throws -> Bool {
    let action: String = "scrub the file"
    var bytes: Int64 = 0
    try connection.call(on: connection.file, to: action) { $1.xFileSize($0, &bytes) }
    let all: Range<Int> = 0..<Int(bytes) / size
    let pages: Range<Int> = (nextPage..<nextPage + Self.bytesPerBatch / size).clamped(to: all)
    try connection.call(on: connection.file, to: action) { file, methods in
      let code: Int32 = PageScrubber.scrub(pages: pages, ofSize: size, in: file)
      // Left to the end, it would all be flushed by some checkpoint that holds up writers.
      return code == SQLITE_OK ? methods.xSync(file, SQLITE_SYNC_NORMAL) : code
    }
    nextPage = pages.upperBound
    return nextPage == all.upperBound
  }

  private static func setLock(_ change: Int32, on connection: Connection) throws {
    try connection.call(on: connection.file, to: "keep checkpoints out") {
      $1.xShmLock($0, checkpointLock, 1, change | SQLITE_SHM_EXCLUSIVE)
    }
  }
}

extension Transaction {
  /// Whether Litestream has ever opened the store, and so may have checkpointed it.
  package var hasMetLitestream: Bool {
    get throws { try exists("SELECT 1 FROM sqlite_schema WHERE name = '_litestream_seq'") }
  }
}
