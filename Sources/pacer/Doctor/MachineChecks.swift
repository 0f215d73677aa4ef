import PacerStore
import PacerSystem
import PacerTime

/// What the system provides.
enum MachineChecks {
  static func sqlite() -> Finding {
    guard SQLiteRelease.hasLogResetBug else { return .ok("sqlite", SQLiteRelease.name) }
    return .warn(
      "sqlite", "\(SQLiteRelease.name) has the WAL-reset bug, which Pacer itself avoids",
      remedy: "Have every other program that opens the store set PRAGMA wal_autocheckpoint=0, "
        + "or use SQLite 3.51.3 or later.")
  }

  /// A release is named for its year, and every year has had at least one by the end of April.
  static func zones(at now: Instant) -> Finding {
    let remedy: String = "Install the latest tzdata package."
    guard let version = ZoneDatabase.version, let year = Int(version.prefix(4)) else {
      return .warn("tzdata", "\(ZoneDatabase.folder) names no release", remedy: remedy)
    }
    guard year < Zone.utc.date(at: now - .days(120)).year else { return .ok("tzdata", version) }
    return .warn("tzdata", "\(version) is old, so some local times may be wrong", remedy: remedy)
  }
}
