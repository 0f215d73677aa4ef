import PacerStore
import PacerSystem
import PacerTime

/// The `[Backup]` section.
package struct BackupSettings: Sendable {
  private let folder: String?
  /// With one, backups are encrypted.
  package let keyPath: String?
  private let daily: Int
  private let weekly: Int

  package init(_ section: SettingsSection) throws {
    folder = try section.optional("Folder")
    keyPath = try section.optional("KeyFile")
    daily = try section.value("KeepDaily", default: 7, in: 1...1000)
    weekly = try section.value("KeepWeekly", default: 4, in: 0...1000)
  }

  package func folder(for location: StoreLocation) -> String {
    folder ?? location.sidecar("-backups")
  }

  /// The key is never created automatically: an admin who did not know of it would keep no copy,
  /// and the backups would be useless once it was lost.
  package func key() throws -> SealingKey? {
    guard let keyPath else { return nil }
    guard Files.exists(keyPath) else {
      throw Failure.input(
        "there is no backup key at \(keyPath)",
        remedy: "Put it back or, the first time, fill the file with: openssl rand -base64 32")
    }
    return try .load(from: keyPath)
  }

  /// The last of each recent day that has a backup, then the last of each week before those.
  func worthKeeping(among times: [Instant]) -> Set<Instant> {
    func lastOfEach(_ period: (CivilDate) -> Int) -> [Instant] {
      Dictionary(times.map { (period(Zone.utc.date(at: $0)), $0) }, uniquingKeysWith: max)
        .values.sorted(by: >)
    }
    let days = Set<Instant>(lastOfEach(\.dayNumber).prefix(daily))
    // Day 0 was a Thursday, and weeks begin on Monday.
    let weeks: [Instant] = lastOfEach { ($0.dayNumber + 3) / 7 }.filter { !days.contains($0) }
    return days.union(weeks.prefix(weekly))
  }
}
