import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Scope {
  /// Queues a message in this commit, on the channel that the member prefers unless one is given.
  /// An `address` takes the place of the member's own.
  func notify<Values>(
    _ member: Member, of notice: Notice<Values>, _ values: Values, secrets: [String: Secret] = [:],
    channel: Channel? = nil, address: String? = nil, expiresAt: Instant? = nil
  ) throws {
    let topic: Topic? = notice.isEssential ? nil : Topic(rawValue: notice.kind.name)
    let places: [(channel: Channel, address: String?)] =
      try address.map { [(channel ?? Channel(suiting: $0), $0)] }
      ?? destinations(of: member, for: topic, on: channel)
    for (channel, address) in places {
      let message = Message(
        notice.kind, to: member.key, channel: channel, address: address, values: values.json,
        secrets: secrets, expiresAt: expiresAt)
      try outbox.queue(message, in: db)
    }
  }

  /// Where a message goes. A push has one destination for each device; security messages have no
  /// topic, and do not use push. A message whose topic is turned off still gets a destination, so
  /// that it is dropped at send time with the reason recorded.
  func destinations(of member: Member, for topic: Topic?, on channel: Channel?) throws
    -> [(channel: Channel, address: String?)]
  {
    guard member.status != .deleted else { return [] }
    let preferred: Channel? = try topic.flatMap {
      try preferences.preference(of: member.key, for: $0).channel
    }
    let wanted: Channel? = channel ?? preferred
    let triesPush: Bool = wanted == .push || (wanted == nil && topic != nil)
    if triesPush {
      let tokens: [PushToken] = try pushTokens.all(of: member.key)
      if !tokens.isEmpty { return tokens.map { (.push, $0.rawValue) } }
    }
    if let wanted, channel != nil || member.address(on: wanted) != nil { return [(wanted, nil)] }
    return [(member.email == nil ? .sms : .email, nil)]
  }
}
