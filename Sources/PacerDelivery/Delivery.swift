import PacerEngine
import PacerSystem

/// All that sending needs, and the choice of provider for each route.
package struct Delivery: Sendable {
  package static let job: JobName = "outbox"

  package let settings: DeliverySettings
  package let texts: MessageTexts
  package let outbox: Outbox
  package let folder: String
  /// Set where a sandbox's tests may read what was sent.
  package var sentLog: SentLog?
  let check: any SendCheck
  private let isSandbox: Bool
  private let isDemo: Bool

  package init(
    settings: DeliverySettings, texts: MessageTexts, key: SealingKey, check: any SendCheck,
    defaultFolder: String, isSandbox: Bool, isDemo: Bool = false
  ) {
    self.settings = settings
    self.texts = texts
    self.outbox = Outbox(key: key)
    self.folder = settings.folder ?? defaultFolder
    self.check = check
    self.isSandbox = isSandbox
    self.isDemo = isDemo
  }

  /// The scripts that make its tables, and its own message texts, by path.
  package static var files: [String: String] { EmbeddedFiles.all }

  /// A `provider` takes the place of the configured ones, and gets one thread for each route.
  package func dispatcher(in context: SchedulerContext, provider: (any Provider & Sendable)? = nil)
    -> Dispatcher
  {
    Dispatcher(self, in: context) { route in
      guard let provider else { return transport(for: route) }
      return Transport(
        name: "stand-in", summary: "given to a stand-in", limits: isDemo ? .standIn : .oneAtATime
      ) { provider }
    }
  }

  /// What becomes of a channel's messages, such as `written to /var/mail/pacer as .eml files`.
  package func summary(of channel: Channel) -> String { transport(for: Route(channel)).summary }

  /// The summary of each channel, by its name.
  package var summaries: ChannelSummaries {
    ChannelSummaries(
      email: summary(of: .email), sms: summary(of: .sms), whatsapp: summary(of: .whatsapp),
      push: summary(of: .push))
  }

  /// Whether the channel's messages go to a provider, and not to the folder.
  package func hasProvider(for channel: Channel) -> Bool { obstacle(on: channel) == nil }

  func writesToFolder(_ route: Route) -> Bool { transport(for: route).name == FolderProvider.name }

  var reach: Reach { isSandbox ? .loopbackOnly : .anywhere }

  package func transport(for route: Route) -> Transport {
    if let transport = subscriberTransport(for: route) { return transport }
    let channel: Channel = Channel(rawValue: route.rawValue) ?? .webhook
    let sender: Sender = settings.email.sender
    let obstacle: String? = obstacle(on: channel)
    if obstacle == nil, let chosen = settings.channels[channel], let service = chosen.service {
      return chosen.transport(for: service, reach: reach)
    }
    if obstacle == nil, let server = settings.email.server {
      return SMTPProvider.transport(server, sender: sender, reach: reach)
    }
    let form: String = channel == .email ? "as .eml files" : "as .json files"
    return FolderProvider.transport(
      folder, sender: sender, note: obstacle.map { "\(form), since \($0)" } ?? form)
  }

  /// Why the channel's messages go to the folder, if they do.
  private func obstacle(on channel: Channel) -> String? {
    let chosen: ChannelSettings? = settings.channels[channel]
    let section: String = "[\(channel.sectionName)]"
    if chosen?.prefersFolder == true { return "\(section) Provider is folder" }
    guard let url = chosen?.service?.base ?? (channel == .email ? settings.email.server?.url : nil)
    else { return "\(section) \(channel == .email ? "URL" : "Provider") is not set" }
    return bar(to: url)
  }

  /// Why this store may not contact an address, if it may not.
  func bar(to url: WebAddress) -> String? {
    if isDemo { return "a demo store contacts nothing" }
    return isSandbox && !url.isLoopback ? "a sandbox cannot reach \(url.host)" : nil
  }
}

/// What becomes of each channel's messages.
package struct ChannelSummaries: Record {
  package let email: String
  package let sms: String
  package let whatsapp: String
  package let push: String
}
