import CSQLite

/// The SQLite library that this process has loaded.
package enum SQLiteRelease {
  package static var name: String { String(cString: sqlite3_libversion()) }

  package static var hasLogResetBug: Bool { hasLogResetBug(sqlite3_libversion_number()) }

  /// See `Checkpointer`. The fix is in 3.51.3, and was carried back to 3.44.6 and 3.50.7.
  package static func hasLogResetBug(_ number: Int32) -> Bool {
    let fixed: [Range<Int32>] = [3_044_006..<3_045_000, 3_050_007..<3_051_000, 3_051_003..<(.max)]
    return !fixed.contains { $0.contains(number) }
  }
}
