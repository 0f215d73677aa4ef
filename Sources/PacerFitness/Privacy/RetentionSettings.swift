import PacerSystem
import PacerTime

/// The `[Retention]` section. Each default is the longest that its number of months can be.
package struct RetentionSettings: Sendable {
  let messages: Span
  let ratings: Span
  let activity: Span
  let audit: Span
  let events: Span
  let signIns: Span
  let runs: Span
  let outbox: Span
  let receipts: Span
  let rejectedRows: Span

  init(_ section: SettingsSection) throws {
    func period(_ key: String, days: Int, atLeast least: Int = 1) throws -> Span {
      try section.value(key, default: .days(days), in: .days(least)...(.days(36_500)))
    }
    messages = try period("Messages", days: 731, atLeast: 62)
    ratings = try period("Ratings", days: 1096)
    // Plans and quotas look back over their last period.
    activity = try period("Activity", days: 1096, atLeast: 62)
    audit = try period("Audit", days: 1096)
    events = try period("Events", days: 397, atLeast: 62)
    signIns = try period("SignIns", days: 397)
    runs = try period("Runs", days: 30)
    outbox = try period("Outbox", days: 30)
    receipts = try period("Receipts", days: 30)
    rejectedRows = try period("RejectedRows", days: 30)
  }
}
