import PacerDelivery
import PacerStore
import PacerSystem

/// Decides at the moment of sending who gets a message, and whether it should go at all.
package struct NoticeCheck: SendCheck {
  private let app: Fitness

  package init(_ app: Fitness) { self.app = app }

  package func verdict(on message: QueuedMessage, in db: Transaction) throws -> Verdict {
    guard let key = message.member else {
      guard let address = message.address else { return .drop(reason: "it has no recipient") }
      let defaults: MemberSettings = app.settings.members
      return .send(
        Recipient(address: address, name: nil, language: defaults.language, zone: defaults.zone))
    }
    let scope: Scope = app.scope(db)
    let member: Member = try scope.settled(key)
    if let notice = Notice.all.first(where: { $0.kind.name == message.kind }),
      try !notice.isStillTrue(message.values, member, scope)
    {
      return .drop(reason: "it is no longer true")
    }
    let own: String? =
      message.channel == .email ? member.email?.description : member.phone?.description
    guard let address = message.address ?? own else {
      return .drop(reason: "the member has no address for \(message.channel.rawValue)")
    }
    return .send(
      Recipient(address: address, name: member.name, language: member.language, zone: member.zone))
  }

  package func adminAddresses(in db: Transaction) throws -> [EmailAddress] {
    try app.scope(db).members.admins().compactMap(\.email)
  }
}
