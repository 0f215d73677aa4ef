import PacerEngine
import PacerSystem

/// All that sending needs, and the choice of provider for each route.
package struct Delivery: Sendable {
  package static let job: JobName = "outbox"

  package let settings: DeliverySettings
  package let texts: MessageTexts
  package let outbox: Outbox
  package let folder: String
  let check: any SendCheck
  private let isSandbox: Bool

  package init(
    settings: DeliverySettings, texts: MessageTexts, key: SealingKey, check: any SendCheck,
    defaultFolder: String, isSandbox: Bool
  ) {
    self.settings = settings
    self.texts = texts
    self.outbox = Outbox(key: key)
    self.folder = settings.folder ?? defaultFolder
    self.check = check
    self.isSandbox = isSandbox
  }

  /// A `provider` takes the place of the configured ones, and gets one thread for each route.
  package func dispatcher(at workplace: Workplace, provider: (any Provider & Sendable)? = nil)
    -> Dispatcher
  {
    Dispatcher(self, at: workplace) { route in
      guard let provider else { return carrier(for: route) }
      return Carrier(name: "stand-in", summary: "given to a stand-in") { provider }
    }
  }

  /// What becomes of a channel's messages, such as `written to /var/mail/pacer as .eml files`.
  package func summary(of channel: Channel) -> String { carrier(for: Route(channel)).summary }

  package func carrier(for route: Route) -> Carrier {
    if let carrier = subscriberCarrier(for: route, isSandbox: isSandbox) { return carrier }
    let sender: Sender = settings.email.sender
    guard route == Route(.email) else {
      return FolderProvider.carrier(folder, sender: sender, note: "as .json files")
    }
    guard let server = settings.email.server else {
      return FolderProvider.carrier(
        folder, sender: sender, note: "as .eml files, since [Email] URL is not set")
    }
    guard !isSandbox || server.url.isLoopback else {
      return FolderProvider.carrier(
        folder, sender: sender,
        note: "as .eml files, since a sandbox cannot reach \(server.url.host)")
    }
    return SMTPProvider.carrier(
      server, sender: sender, reach: isSandbox ? .loopbackOnly : .anywhere)
  }
}
