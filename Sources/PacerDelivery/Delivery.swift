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
  package func summary(of channel: Channel) -> String {
    carriers(of: Route(channel)).map { transport(for: $0).summary }
      .joined(separator: ", and while that is paused ")
  }

  package var summaries: ChannelSummaries {
    ChannelSummaries(
      email: summary(of: .email), sms: summary(of: .sms), whatsapp: summary(of: .whatsapp),
      push: summary(of: .push))
  }

  /// Whether the channel's messages go to a provider, and not to the folder.
  package func hasProvider(for channel: Channel) -> Bool { reaches(Route(channel)) }

  /// The providers that carry the messages of this route's channel or subscriber, the preferred one
  /// first. There is none for a subscriber that has left the settings.
  func carriers(of route: Route) -> [Route] {
    guard route.channel != .webhook else {
      return settings.subscribers.contains { $0.route == route } ? [route] : []
    }
    let first = Route(route.channel)
    return reaches(first) && reaches(first.failover) ? [first, first.failover] : [first]
  }

  /// False for a subscriber or a failover that has left the settings.
  package func isInUse(_ route: Route) -> Bool { carriers(of: route).contains(route.carrier) }

  /// Tells the route's provider from any that the settings named before.
  func provider(of route: Route) -> String { transport(for: route.carrier).summary }

  func writesToFolder(_ route: Route) -> Bool {
    route.channel == .webhook ? transport(for: route).name == FolderProvider.name : !reaches(route)
  }

  var reach: Reach { isSandbox ? .loopbackOnly : .anywhere }

  package func transport(for route: Route) -> Transport {
    if let transport = subscriberTransport(for: route) { return transport }
    if reaches(route), let transport = settings.carriers[route]?.transport(reach: reach) {
      return transport
    }
    let form: String = route.channel == .email ? "as .eml files" : "as .json files"
    return FolderProvider.transport(
      folder, sender: settings.sender, note: "\(form), since \(reasonForFolder(on: route))")
  }

  private func reaches(_ route: Route) -> Bool {
    settings.carriers[route]?.url.map { bar(to: $0) == nil } ?? false
  }

  private func reasonForFolder(on route: Route) -> String {
    let chosen: ChannelSettings? = settings.carriers[route]
    let section: String = "[\(route.channel.sectionName)]"
    if chosen?.prefersFolder == true { return "\(section) Provider is folder" }
    return chosen?.url.flatMap(bar)
      ?? "\(section) \(route.channel == .email ? "URL" : "Provider") is not set"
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
