import PacerDelivery
import PacerEngine
import PacerMembers
import PacerSystem
import PacerTime

extension Accounts {
  private static let longestReason: Int = 1000

  /// Signs the member out everywhere, and keeps them out. Their subscription goes on. The reason
  /// is kept in the audit log, and left out of the message.
  package func suspend(_ key: MemberKey, because reason: String, by actor: Actor) throws {
    guard let reason = reason.trimmed.nonEmpty, reason.unicodeScalars.count <= Self.longestReason
    else {
      throw Failure.input(
        "the reason is empty or too long",
        remedy: "Say why, in up to \(Self.longestReason.counting("character")).")
    }
    let member: Member = try scope.settled(key)
    guard try scope.members.setSuspended(true, for: key) else { return }
    try voidCredentials(of: key)
    try announce(.suspended, to: member)
    try db.audit.record(
      "member.suspend", on: "member", by: actor, about: key, after: ["reason": reason])
  }

  package func liftSuspension(of key: MemberKey, by actor: Actor) throws {
    let member: Member = try scope.settled(key)
    guard try scope.members.setSuspended(false, for: key) else { return }
    try announce(.reinstated, to: member)
    try db.audit.record("member.reinstate", on: "member", by: actor, about: key)
  }

  private func announce(_ state: Suspension.State, to member: Member) throws {
    try scope.record(EventType(rawValue: "account.\(state.rawValue)"), about: member.key)
    try scope.notify(member, of: .accountSuspension, Suspension(state: state, at: now))
  }
}

struct Suspension: Record {
  enum State: String, Choice {
    case suspended, reinstated

    static let noun: String = "state"
  }

  let state: State
  let at: Instant
}

extension Notice<Suspension> {
  static let accountSuspension: Notice = .init(
    MessageKind("account-suspension"), isEssential: true
  ) { values, member, _ in (member.status == .suspended) == (values.state == .suspended) }
}
