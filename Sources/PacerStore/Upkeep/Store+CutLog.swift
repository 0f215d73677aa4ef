import CSQLite
import PacerSystem

extension Store {
  /// Cuts off what earlier generations of the write-ahead log left past the end of the present one,
  /// then runs `body` in the same write transaction. It needs no checkpoint, so no reader stops it.
  ///
  /// `body` is given a name for the present generation. A later one has another name, and begins
  /// only once all of this one is in the store's file.
  package func cutLog<Value>(then body: (Transaction, _ generation: String) throws -> Value) throws
    -> Value
  {
    // Cached pages have not been scrubbed, and this commit may be the first of the next generation.
    sqlite3_db_release_memory(connection.handle)
    return try write { db in
      guard try db.value("PRAGMA journal_mode") == "wal" else { return try body(db, "none") }
      let (frames, salt): (Int, UInt64) = try connection.readLogIndex()
      let frameBytes: Int = try db.count("PRAGMA page_size") + 24
      try connection.truncateLog(toBytes: frames == 0 ? 0 : 32 + frames * frameBytes)
      return try body(db, String(salt, radix: 16))
    }
  }
}

extension Connection {
  /// From the format of the WAL index. Only the write lock keeps these steady.
  fileprivate func readLogIndex() throws -> (frames: Int, salt: UInt64) {
    var index: UnsafeMutableRawPointer?
    try call(on: file, to: "read the log's index") { $1.xShmMap($0, 0, 32_768, 0, &index) }
    guard let index else { throw Failure.work("the log of \(path) has no index") }
    return (
      Int(index.load(fromByteOffset: 16, as: UInt32.self)),
      index.load(fromByteOffset: 32, as: UInt64.self)
    )
  }

  fileprivate func truncateLog(toBytes end: Int) throws {
    let action: String = "cut the log"
    var size: Int64 = 0
    try call(on: logFile, to: action) { $1.xFileSize($0, &size) }
    guard size > end else { return }
    // If a power cut kept the old header, recovery would replay only the start of the old log.
    try call(on: logFile, to: action) { $1.xSync($0, SQLITE_SYNC_NORMAL) }
    try call(on: logFile, to: action) { $1.xTruncate($0, Int64(end)) }
    try call(on: logFile, to: action) { $1.xSync($0, SQLITE_SYNC_NORMAL) }
  }
}
