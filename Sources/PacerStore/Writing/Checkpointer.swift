import CSQLite

/// Decides when the write-ahead log is moved into the database, and moves it.
struct Checkpointer {
  static let walSizeLimit: Int = 16 << 20
  /// A checkpoint holds up every writer, and takes about 10 ms at this size.
  private static let pagesBetweenCheckpoints: Int = 500

  /// Where the log stood after this process's last commit, until a checkpoint has been tried.
  private var logPages: Int = 0
  /// Where the log stood when a reader last kept a checkpoint from finishing.
  private var blockedAtPages: Int = 0

  mutating func note(logPages pages: Int) {
    logPages = pages
    if pages < blockedAtPages { blockedAtPages = 0 }
  }

  /// With `isAhead`, a checkpoint is due at half the usual size of log, unless one was postponed.
  func isDue(isAhead: Bool) -> Bool {
    let wait: Int =
      blockedAtPages == 0
      ? Self.pagesBetweenCheckpoints / (isAhead ? 2 : 1) : max(100, blockedAtPages / 8)
    return logPages >= blockedAtPages + wait
  }

  mutating func postpone() { (blockedAtPages, logPages) = (max(blockedAtPages, logPages), 0) }

  /// Returns whether the whole log was moved. Another connection must be holding the write lock:
  /// before SQLite 3.51.3, a commit that restarts the log just as a checkpoint begins can make
  /// later checkpoints skip pages (the WAL-reset bug).
  mutating func moveLog(through connection: Connection) throws -> Bool {
    var (total, moved): (Int32, Int32) = (0, 0)
    let code: Int32 = sqlite3_wal_checkpoint_v2(
      connection.handle, "main", SQLITE_CHECKPOINT_PASSIVE, &total, &moved)
    if code != SQLITE_BUSY { try connection.check(code, in: "checkpoint") }
    guard code == SQLITE_OK, total == moved else {
      postpone()
      return false
    }
    (blockedAtPages, logPages) = (0, 0)
    return true
  }
}
