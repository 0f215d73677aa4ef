import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// An unsubscribe link is signed, not stored, so it works for as long as the mail is kept.
extension Preferences {
  func unsubscribeLink(for member: MemberKey, from topic: Topic) -> String {
    let claim: String = "\(member).\(topic)"
    let signature: String = scope.app.key.sign(Self.signed(claim)).base64URL
    return settings.links.link(to: "unsubscribe", token: "\(claim).\(signature)")
  }

  /// Whom and what a link is for. Looking does not unsubscribe: mail scanners open every link.
  package func subscription(for token: Secret) throws -> (member: Member, topic: Topic) {
    let parts: [String] = token.revealed.split(separator: ".").map(String.init)
    guard parts.count == 3, let key = Int64(parts[0]), let signature = [UInt8](base64: parts[2]),
      scope.app.key.verifies(signature, of: Self.signed("\(parts[0]).\(parts[1])"))
    else { throw Refusal(.invalid, "token_invalid", "this link is not valid") }
    return (try scope.members.get(MemberKey(rawValue: key)), Topic(rawValue: parts[1]))
  }

  package func unsubscribe(_ token: Secret) throws {
    let (member, topic): (Member, Topic) = try subscription(for: token)
    guard try preference(of: member.key, for: topic) != .off else { return }
    try set(.off, for: topic, of: member.key)
    try scope.record("member.unsubscribed", about: member.key, ["kind": topic])
  }

  private static func signed(_ claim: String) -> [UInt8] { "unsubscribe \(claim)".bytes }
}
