import PacerEngine
import PacerSystem
import PacerTime

/// A `[Subscriber NAME]` section: an endpoint, and the events that it wants.
package struct Subscriber: Sendable {
  enum Format: String, Choice {
    /// A signed Standard Webhook.
    case standard
    /// Text for an incoming webhook of Slack's, or of a service that takes the same.
    case slack

    static let noun: String = "format"
  }

  package let name: String
  let url: WebAddress
  let format: Format
  /// Whether it is told whatever admins are.
  let getsAlerts: Bool
  let patterns: [EventPattern]
  /// The current secret, and during a rotation the old one.
  let secrets: [WebhookSecret]
  let headers: OwnHeaders
  let timeout: Span
  let limits: SendLimits
  private let allowsInternal: Bool

  private static let maximumCount: Int = 100

  static func all(in settings: Settings) throws -> [Subscriber] {
    let sections: [(name: String, section: SettingsSection)] = settings.sections(
      prefixed: "Subscriber")
    guard sections.count <= maximumCount else {
      throw Failure.input(
        "there are more than \(maximumCount.counting("subscriber"))",
        remedy: "Let one endpoint pass the events on.")
    }
    return try sections.map { try Subscriber(named: $0.name, $0.section) }
  }

  private init(named name: String, _ section: SettingsSection) throws {
    // Headings match in any case, so a change of case must not lose the subscriber's place.
    self.name = name.lowercased()
    format = try section.value("Format", default: .standard)
    getsAlerts = try section.optional("Alerts") ?? (format == .slack)
    url = try Self.address(in: section)
    patterns = try section.list("Events")
    secrets = try ["Secret", "OldSecret"].compactMap { key in
      try section.secret(key).map { secret in
        try locating("\(section.place(of: key)): \(key)") { try WebhookSecret(secret) }
      }
    }
    headers = try OwnHeaders(section)
    timeout = try section.value(
      "Timeout", default: Span.seconds(15), in: Span.seconds(1)...Span.minutes(2))
    limits = try SendLimits(section, usualConcurrency: 8)
    allowsInternal = try section.value("AllowInternal", default: false)
    guard url.scheme.hasPrefix("http") else {
      throw Failure.input("URL: \(url) is not a web address", remedy: "Use https:// or http://.")
        .at(section.place(of: "URL"))
    }
    guard format == .standard else { return }
    guard !patterns.isEmpty || section.has("Alerts") else {
      throw Failure.input(
        "[\(section.name)] chooses no events", remedy: "Add Events=quota.*, or Events=* for all."
      ).at(section.place(of: "Events"))
    }
    guard try section.secret("Secret") != nil else {
      throw Failure.input(
        "[\(section.name)] has no secret",
        remedy: "Add SecretFile=, and fill the file with: echo whsec_$(openssl rand -base64 32)"
      ).at(section.place(of: "Secret"))
    }
  }

  private static func address(in section: SettingsSection) throws -> WebAddress {
    guard section.has("URLFile") else { return try section.required("URL") }
    return try section.requiredSecret("URL") {
      try WebAddress(parsing: $0.isWithheld ? "https://credential.invalid" : $0.revealed)
    }
  }

  /// The path of a chat's webhook is its password.
  var shownURL: String { format == .slack ? "\(url.scheme)://\(url.host)/…" : url.description }

  var credentials: [Secret] {
    url.credentials + headers.credentials
      + (format == .slack && url.path.count > 1 ? [Secret(url.path)] : [])
  }

  var route: Route { Route(.webhook, address: name) }

  /// An endpoint must be public unless its URL is plainly loopback or `AllowInternal=` is set,
  /// since whoever owns a host name could point it at an internal address.
  var reach: Reach { url.isLoopback ? .loopbackOnly : allowsInternal ? .anywhere : .publicOnly }

  func wants(_ type: EventType) -> Bool { patterns.contains { $0.matches(type) } }
}
