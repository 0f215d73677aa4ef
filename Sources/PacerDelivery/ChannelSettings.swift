import PacerSystem
import PacerTime

/// The provider that a channel's section chooses.
struct ChannelSettings: Sendable {
  /// Nil for SMTP and for the folder.
  let service: (any WebService)?
  /// `Provider=folder`, which sets the rest of the section aside.
  let prefersFolder: Bool
  let limits: SendLimits
  private let timeout: Span
  private let caFile: String?

  private static let folder: String = "folder"
  private static let smtp: String = "smtp"

  init(of channel: Channel, in section: SettingsSection) throws {
    let names: [String] =
      (channel == .email ? [Self.smtp] : []) + channel.services.map { $0.name } + [Self.folder]
    let chosen: String? = try section.optional("Provider") { (name: String) in
      guard names.contains(name.folded) else {
        throw Failure.unknown("provider", name, among: names)
      }
      return name.folded
    }
    // Every key is read, so that none is taken for a mistake after a change of provider.
    let keys: [String] =
      ["BaseURL"] + channel.services.flatMap { $0.keys }
      + (channel == .whatsapp ? ["ContentSid"] : [])
    let given: [String] = try keys.filter { try section.verbatim($0) != nil }
    if chosen == nil, let key = given.first {
      throw Failure.input(
        "\(key): no provider is chosen to use it",
        remedy: "Add Provider= under [\(section.name)]: \(names.joined(separator: ", "))."
      ).at(section.place(of: key))
    }
    if chosen == Self.smtp { _ = try section.required("URL") as WebAddress }
    prefersFolder = chosen == Self.folder
    limits = try SendLimits(section, usualConcurrency: 4)
    timeout = try section.value(
      "Timeout", default: Span.seconds(30), in: Span.seconds(1)...Span.minutes(10))
    caFile = try section.optional("CAFile") { (path: String) in
      _ = try HTTPClient(caFile: path)
      return path
    }
    service = try channel.services.first { $0.name == chosen }?.init(section)
  }

  func link(reach: Reach) throws -> WebLink {
    WebLink(client: try HTTPClient(caFile: caFile), timeout: timeout, reach: reach)
  }

  func transport(for service: any WebService, reach: Reach) -> Transport {
    let kind: any WebService.Type = type(of: service)
    return Transport(
      name: kind.name,
      summary: "sent by \(kind.title) at \(service.base.host):\(service.base.port)",
      limits: limits
    ) { WebProvider(service: service, link: try link(reach: reach)) }
  }
}

extension Channel {
  /// The channels that reach people, each of which has a section in the settings.
  package static let personal: [Channel] = [.email, .sms, .whatsapp, .push]

  package var sectionName: String {
    switch self {
    case .email: "Email"
    case .sms: "SMS"
    case .whatsapp: "WhatsApp"
    case .push: "Push"
    case .webhook: "Webhook"
    }
  }

  fileprivate var services: [any WebService.Type] {
    switch self {
    case .email: [SendGrid.self, Mailgun.self, Relay.self]
    case .sms, .whatsapp: [Twilio.self, Relay.self]
    case .push: [Expo.self, FCM.self, Relay.self]
    case .webhook: []
    }
  }
}
