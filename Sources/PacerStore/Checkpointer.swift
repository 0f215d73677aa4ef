import CSQLite
import PacerSystem

/// Moves the write-ahead log into the database without meeting SQLite's WAL-reset bug.
///
/// Before 3.51.3, a commit that restarts the log just as a checkpoint begins can make later
/// checkpoints skip pages. Holding the write lock on a second connection rules that commit out.
struct Checkpointer {
  static let walSizeLimit: Int = 16 << 20
  /// A checkpoint holds up every writer, and takes about 10 ms at this size.
  private static let pagesBetweenCheckpoints: Int = 500

  private var writeBlocker: Connection?
  /// Where the log stood when a reader last kept a checkpoint from finishing.
  private var blockedAtPages: Int = 0

  /// Where the log stood at the last checkpoint, which only the next commit changes.
  private var movedAtPages: Int = 0

  /// Returns whether it tried.
  @discardableResult
  mutating func checkpointIfDue(_ connection: Connection, isAhead: Bool = false) -> Bool {
    guard connection.walPages != movedAtPages else { return false }
    if connection.walPages < blockedAtPages { blockedAtPages = 0 }
    let wait: Int =
      blockedAtPages == 0
      ? Self.pagesBetweenCheckpoints / (isAhead ? 2 : 1) : max(100, blockedAtPages / 8)
    guard connection.walPages >= blockedAtPages + wait else { return false }
    movedAtPages = connection.walPages
    do {
      blockedAtPages = try checkpoint(connection) ? 0 : connection.walPages
    } catch {
      // The commit before this is safe in the log, so its caller must not hear of a failure.
      blockedAtPages = connection.walPages
      Log.warn("checkpoint postponed", ["error": "\(error)"])
    }
    return true
  }

  /// Returns whether the whole log was moved.
  mutating func checkpoint(_ connection: Connection) throws -> Bool {
    let blocker: Connection = try writeBlocker ?? Connection(path: connection.path)
    writeBlocker = blocker
    try blocker.query("BEGIN IMMEDIATE")
    var logPages: Int32 = 0
    var movedPages: Int32 = 0
    let code: Int32 = sqlite3_wal_checkpoint_v2(
      connection.handle, "main", SQLITE_CHECKPOINT_PASSIVE, &logPages, &movedPages)
    try blocker.query("ROLLBACK")
    if code == SQLITE_BUSY { return false }
    try connection.check(code, in: "checkpoint")
    return logPages == movedPages
  }
}
