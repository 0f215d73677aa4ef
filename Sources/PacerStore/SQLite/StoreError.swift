import CSQLite
import PacerSystem

/// SQLite's refusal, with the statement but never its values.
package struct StoreError: PassingError, CustomStringConvertible {
  package let code: Int32
  package let message: String
  package let path: String
  package let statement: String
  /// The `errno` behind a file that could not be opened.
  var systemCode: Int32 = 0

  /// True when the machine is at fault and not the row, so the same work may succeed later.
  package var isEnvironmental: Bool { remedy != nil }
  /// True when the machine is at fault and the trouble can clear without a repair to the store.
  package var isPassing: Bool {
    shortage != nil
      || [SQLITE_BUSY, SQLITE_PROTOCOL, SQLITE_FULL, SQLITE_IOERR, SQLITE_NOMEM].contains(
        primaryCode)
  }
  package var isBusy: Bool { primaryCode == SQLITE_BUSY }
  package var breaksForeignKey: Bool {
    primaryCode == SQLITE_CONSTRAINT && message.hasPrefix("FOREIGN KEY")
  }
  package var isInterrupted: Bool { primaryCode == SQLITE_INTERRUPT }
  package var isBadFile: Bool {
    [SQLITE_NOTADB, SQLITE_CORRUPT, SQLITE_CANTOPEN].contains(primaryCode) && !isPassing
  }

  package var description: String {
    if let remedy { return "\(path): \(message). \(remedy)" }
    let summary: String = statement.split(whereSeparator: \.isWhitespace).joined(separator: " ")
    let table: Substring = message.trimmingPrefix("no such table: ").trimmingPrefix("main.")
    let isOwn: Bool = table.hasPrefix("pacer_") && !table.hasPrefix("pacer_view")
    return "\(message) (in \(summary.clipped(to: 100)))"
      + (isOwn ? ". If it was dropped, 'pacer doctor' has the way back." : "")
  }

  private var primaryCode: Int32 { code & 0xFF }

  private var shortage: String? {
    primaryCode == SQLITE_CANTOPEN ? Failure.remedy(forShortage: systemCode) : nil
  }

  private var remedy: String? {
    switch primaryCode {
    case SQLITE_BUSY, SQLITE_PROTOCOL:
      "Another program is holding the write lock; end its transaction. Nothing was lost."
    case SQLITE_FULL: "Free some disk space. Nothing was lost."
    case SQLITE_IOERR: "Check the disk and its free space. Nothing was lost."
    case SQLITE_NOMEM: "Free some memory. Nothing was lost."
    case SQLITE_READONLY, SQLITE_CANTOPEN, SQLITE_PERM:
      shortage ?? "Check that this user can write the file and its folder."
    case SQLITE_NOTADB: "Check that --db names a SQLite file."
    case SQLITE_CORRUPT: "Restore a backup with 'pacer restore'."
    default: nil
    }
  }
}

extension Error {
  /// Whether the machine is at fault, and not the row that was being worked on.
  package var isOfTheMachine: Bool { mayPass || (self as? StoreError)?.isEnvironmental == true }
}
