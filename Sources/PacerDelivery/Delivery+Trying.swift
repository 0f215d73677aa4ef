import PacerStore
import PacerSystem
import PacerTime

extension Delivery {
  /// Sends the test message straight to the channel's provider, past the queue and any pause.
  package func sendTest(on channel: Channel, to recipient: Recipient, in store: Store) throws
    -> SendResult
  {
    let now: Instant = try store.read(\.now)
    if channel == .webhook { _ = try webhooks.subscriber(named: recipient.address) }
    let message = QueuedMessage(
      key: MessageKey(rawValue: 0), id: Random.bytes(16).hex, kind: "test", isSecurity: true,
      subject: nil, channel: channel, address: recipient.address, values: ["sent_at": now],
      createdAt: now)
    let wording: Wording = try texts.wording(
      of: message.textKind, values: message.values, for: recipient)
    let route = Route(channel, address: recipient.address)
    if writesToFolder(route) {
      try store.atLastKnownTime {
        try store.write { try $0.mailFiles.add(message, to: recipient, about: nil) }
      }
    }
    let provider: any Provider = try transport(for: route).makeProvider()
    return
      try provider
      .send(OutgoingMessage(message: message, recipient: recipient, wording: wording, attempt: 1))
      .redacting(provider.credentials)
  }

  /// A message's words, with a stand-in for each value that is not given, such as a link or a code.
  package func preview(of kind: String, values: JSON, for recipient: Recipient, at now: Instant)
    throws -> Wording
  {
    guard texts.kinds.contains(kind) else {
      throw Failure.unknown("kind of message", kind, among: texts.kinds)
    }
    let samples: JSON = try texts.samples(of: kind, at: now)
    return try texts.wording(of: kind, values: samples.merging(values), for: recipient)
  }
}

extension Channel {
  /// The address in the form that is stored and sent to.
  package func address(from text: String) throws -> String {
    switch self {
    case .email: try EmailAddress(parsing: text).description
    case .sms, .whatsapp: try PhoneNumber(parsing: text).description
    case .push: text.trimmed
    case .webhook: text.trimmed.lowercased()
    }
  }

  /// The channel that an address looks meant for.
  package init(suiting address: String) { self = address.contains("@") ? .email : .sms }
}
