import CSQLite
import PacerTime

/// Decides when the write-ahead log is moved into the database, and moves it.
struct Checkpointer {
  static let walSizeLimit: Int = 16 << 20
  /// A checkpoint holds up every writer, and takes about 10 ms at this size.
  private static let pagesBetweenCheckpoints: Int = 500

  /// Where the log stood after this process's last commit, until a checkpoint has been tried.
  private var logPages: Int = 0
  /// Where the log stood when a reader last kept a checkpoint from finishing.
  private var blockedAtPages: Int = 0

  /// What a page has lately cost. Scattered pages cost several times as much as neighbours.
  private var microsecondsPerPage: Double = 0
  /// The pages that the last commit added to the log.
  private(set) var lastCommitPages: Int = 0
  private var lastSize: Int = 0

  /// The size of log that can be moved before SQLite's usual busy handler sleeps for 10 ms.
  var briefLogPages: Int {
    Int(4500 / max(1, microsecondsPerPage)).clamped(to: 80...Self.pagesBetweenCheckpoints / 2)
  }

  mutating func note(logPages pages: Int) {
    (lastCommitPages, lastSize) = (pages > lastSize ? pages - lastSize : pages, pages)
    logPages = pages
    if pages < blockedAtPages { blockedAtPages = 0 }
  }

  /// With `isAhead`, a checkpoint is due while it is still brief, unless one was postponed.
  func isDue(isAhead: Bool) -> Bool {
    let wait: Int =
      blockedAtPages == 0
      ? (isAhead ? briefLogPages : Self.pagesBetweenCheckpoints) : max(100, blockedAtPages / 8)
    return logPages >= blockedAtPages + wait
  }

  /// Whether one that is due cannot wait for a better moment any more.
  var isOverdue: Bool { logPages >= blockedAtPages + 2 * Self.pagesBetweenCheckpoints }

  mutating func postpone() { (blockedAtPages, logPages) = (max(blockedAtPages, logPages), 0) }

  /// Returns whether the whole log was moved. Another connection must be holding the write lock:
  /// before SQLite 3.51.3, a commit that restarts the log just as a checkpoint begins can make
  /// later checkpoints skip pages (the WAL-reset bug).
  mutating func moveLog(through connection: Connection) throws -> Bool {
    var (total, moved): (Int32, Int32) = (0, 0)
    let stopwatch = Stopwatch()
    let code: Int32 = sqlite3_wal_checkpoint_v2(
      connection.handle, "main", SQLITE_CHECKPOINT_PASSIVE, &total, &moved)
    if code != SQLITE_BUSY { try connection.check(code, in: "checkpoint") }
    guard code == SQLITE_OK, total == moved else {
      postpone()
      return false
    }
    if logPages >= briefLogPages {
      microsecondsPerPage +=
        (Double(stopwatch.elapsedMicroseconds / logPages) - microsecondsPerPage) / 4
    }
    (blockedAtPages, logPages, lastSize) = (0, 0, 0)
    return true
  }
}
