import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// The `[Delivery]` section of the configuration, and the sections of the providers.
package struct DeliverySettings: Sendable {
  package let email: EmailSettings
  let channels: [Channel: ChannelSettings]
  let paid: PaidLimits
  /// Where a channel without a provider leaves its messages.
  package var folder: String?
  /// How long after its first failure a message is still tried.
  package let retryFor: Span
  package let backoff: Backoff
  package let adminAddresses: [EmailAddress]
  let subscribers: [Subscriber]

  /// With jitter added, a first retry still falls within a minute.
  private static let firstDelays: ClosedRange<Span> = .milliseconds(10)...Span.seconds(45)

  package init(_ settings: Settings) throws {
    email = try EmailSettings(settings.section("Email"))
    channels = try Channel.personal.reduce(into: [:]) {
      $0[$1] = try ChannelSettings(of: $1, in: settings.section($1.sectionName))
    }
    paid = try PaidLimits(settings.section(Channel.sms.sectionName))
    let section: SettingsSection = settings.section("Delivery")
    folder = try section.optional("Folder")
    retryFor = try section.value("RetryFor", default: Span.hours(24), in: Span.zero...Span.days(30))
    let first: Span = try section.value(
      "FirstRetryDelay", default: Span.seconds(10), in: Self.firstDelays)
    let longest: Span = try section.value(
      "LongestRetryDelay", default: Span.hours(1), in: first...Span.days(1))
    backoff = Backoff(first: first, longest: longest)
    adminAddresses = try section.list("AdminEmail")
    subscribers = try Subscriber.all(in: settings)
  }

  /// The outbox's retention, and the engine's. An event stays until each subscriber in the settings
  /// has had it; one that was taken out must not keep events for ever.
  package var retention: [RetentionPolicy] {
    let lastEvent: SQL = """
      SELECT coalesce(min(last_event), \(Int.max)) FROM pacer_subscribers
      WHERE route IN \(list: subscribers.map(\.route))
      """
    return RetentionPolicy.engine(lastEvent: lastEvent)
      + [RetentionPolicy("Outbox", days: 30, table: "pacer_outbox", by: "finished_at")]
  }
}
