import PacerStore
import PacerSystem
import PacerTime

/// The `[Backup]` section.
package struct BackupSettings: Sendable {
  private let folder: String?
  private let daily: Int
  private let weekly: Int

  package init(_ section: SettingsSection) throws {
    folder = try section.optional("Folder")
    daily = try section.value("KeepDaily", default: 7, in: 1...1000)
    weekly = try section.value("KeepWeekly", default: 4, in: 0...1000)
  }

  package func folder(for location: StoreLocation) -> String {
    folder ?? location.sidecar("-backups")
  }

  /// The last of each recent day that has a backup, then the last of each week before those.
  func worthKeeping(among times: [Instant]) -> Set<Instant> {
    func lastOfEach(_ period: (CivilDate) -> Int) -> [Instant] {
      Dictionary(times.map { (period(Zone.utc.date(at: $0)), $0) }, uniquingKeysWith: max)
        .values.sorted(by: >)
    }
    let days: Set<Instant> = Set(lastOfEach(\.dayNumber).prefix(daily))
    // Day 0 was a Thursday, and weeks begin on Monday.
    let weeks: [Instant] = lastOfEach { ($0.dayNumber + 3) / 7 }.filter { !days.contains($0) }
    return days.union(weeks.prefix(weekly))
  }
}
