import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Scope {
  /// Queues a message in this commit, on the channel that the member prefers unless one is given.
  /// An `address` takes the place of the member's own.
  func notify(
    _ member: Member, of notice: Notice, _ values: JSON = [:], secrets: [String: Secret] = [:],
    channel: Channel? = nil, address: String? = nil, expiresAt: Instant? = nil
  ) throws {
    let topic: Topic? = notice.isEssential ? nil : Topic(rawValue: notice.kind.name)
    let places: [(channel: Channel, address: String?)] =
      try address.map { [(channel ?? Channel(suiting: $0), $0)] }
      ?? destinations(of: member, for: topic, on: channel)
    for (channel, address) in places {
      let message: Message = Message(
        notice.kind, to: member.key, channel: channel, address: address, values: values,
        secrets: secrets, expiresAt: expiresAt)
      try Outbox(key: app.key).queue(message, in: db)
    }
  }

  /// One for each device if by push. Security messages have no topic, and never go by push.
  /// A message that is turned off is queued all the same, and dropped with its reason at send time.
  func destinations(of member: Member, for topic: Topic?, on channel: Channel?) throws
    -> [(channel: Channel, address: String?)]
  {
    guard member.status != .deleted else { return [] }
    let preferred: Channel? = try topic.flatMap {
      try preferences.preference(of: member.key, for: $0).channel
    }
    let wanted: Channel? = channel ?? preferred
    if wanted == .push || (wanted == nil && topic != nil) {
      let tokens: [PushToken] = try pushTokens.all(of: member.key)
      if !tokens.isEmpty { return tokens.map { (.push, $0.rawValue) } }
    }
    if let wanted, channel != nil || member.address(on: wanted) != nil { return [(wanted, nil)] }
    return [(member.email == nil ? .sms : .email, nil)]
  }
}

extension Member {
  /// Where links go, and what a sign-up gave.
  var firstAddress: String? { email?.description ?? phone?.description }

  func address(on channel: Channel) -> String? {
    switch channel {
    case .email: email?.description
    case .sms, .whatsapp: phone?.description
    case .push, .webhook: nil
    }
  }
}
