import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// A member's own change of email or phone, which waits for its link or code. Whether the new
/// address is taken is revealed only when that is used, and so only to the address's owner.
package struct AddressChanges: Operations {
  enum Kind: String, Choice {
    case email, phone

    static let noun: String = "kind of address"

    var channel: Channel { self == .email ? .email : .sms }
    var purpose: Token.Purpose { self == .email ? .verify : .phone }
  }

  package let scope: Scope

  func pending(_ kind: Kind, of member: Member) throws -> String? {
    let token: Token? = try scope.tokens.current(kind.purpose, of: member.key)
    return token?.address == member.address(on: kind.channel) ? nil : token?.address
  }

  func withdraw(_ kinds: [Kind], of member: Member) throws {
    for kind in kinds where try pending(kind, of: member) != nil {
      try scope.tokens.void(kind.purpose, of: member.key)
    }
  }

  func ask(for email: EmailAddress, by member: Member, in request: SelfService) throws {
    try admit(Claimant(stranger: email.mailbox, key: scope.app.key), from: request.client)
    try begin(.email, of: member, from: request.client)
    try scope.accounts.sendLink(
      .verify, lasting: settings.accounts.verification.verifyLinkLife, to: member,
      in: .verifyAddress,
      at: email, for: request.session.key)
  }

  func ask(for phone: PhoneNumber, by member: Member, in request: SelfService) throws {
    let codes: PhoneCodes = scope.phoneCodes
    try codes.admit(phone, from: request.client)
    try begin(.phone, of: member, from: request.client)
    let (token, code): (Token, Secret) = try scope.tokens.issueCode(
      .phone, to: member.key, at: phone, for: request.session.key,
      lasting: settings.accounts.codes.life)
    try scope.notify(
      member, of: .verifyPhone,
      TokenValues(
        details: ["minutes": settings.accounts.codes.life.minutesRoundedUp], tokenKey: token.key),
      secrets: ["code": code],
      channel: codes.nextChannel(
        of: member, from: request.client, hasWhatsApp: request.hasWhatsApp),
      address: phone.description, expiresAt: token.expiresAt)
  }

  /// Gives the member the address that `token` went to.
  func complete(_ token: Token, of member: Member) throws {
    guard let address = token.address else { return }
    let kind: Kind = token.purpose == .phone ? .phone : .email
    try tell(member, of: kind, "done")
    // A new email verifies the account, so a phone that was never proved is dropped.
    let keepsPhone: Bool = try member.email != nil || scope.accounts.isVerified(member)
    try scope.members.readdress(
      member, email: kind == .email ? EmailAddress(parsing: address) : member.email,
      phone: kind == .phone ? PhoneNumber(parsing: address) : keepsPhone ? member.phone : nil,
      sparing: token.session)
    if kind == .email || member.email == nil { try scope.accounts.markVerified(member) }
    try scope.record("account.address_changed", about: member.key, ["kind": kind])
    try db.audit.record(
      "member.edit", on: kind.rawValue, by: Actor(member: member.key), about: member.key)
  }

  private func begin(_ kind: Kind, of member: Member, from client: String?) throws {
    try admit(Claimant(member.key), from: client)
    try tell(member, of: kind, "asked")
    try scope.record("account.address_requested", about: member.key, ["kind": kind])
  }

  private func admit(_ claimant: Claimant, from client: String?) throws {
    try scope.attempts.admit(
      .addressChange, of: claimant, from: client,
      atMost: settings.accounts.verification.addressChanges,
      per: VerificationSettings.window)
  }

  /// At the address that is being replaced or, if there is none, at the other.
  private func tell(_ member: Member, of kind: Kind, _ state: String) throws {
    guard try scope.accounts.isVerified(member),
      let old = member.address(on: kind.channel) ?? member.firstAddress
    else { return }
    try scope.notify(
      member, of: .addressChange, ["kind": kind, "state": state, "changed_at": now], address: old)
  }
}

/// A request by a member's own session.
package struct SelfService {
  let session: MemberSession
  let client: String?
  let hasWhatsApp: Bool

  package init(session: MemberSession, client: String?, hasWhatsApp: Bool) {
    self.session = session
    self.client = client
    self.hasWhatsApp = hasWhatsApp
  }
}

extension Fitness {
  /// Completes a change of phone, or throws once the failure has been counted. The code is taken
  /// only from the member's session, so the number's owner cannot enter it for a stranger.
  package func confirmPhone(with code: Secret, for request: SelfService, in store: Store) throws {
    let member: MemberKey = request.session.member
    let refusal: Refusal? = try write(to: store) { scope in
      try scope.sessions.confirm(request.session)
      try request.session.authority.require(.control, on: member, in: scope)
      switch try scope.phoneCodes.spend(code, .phone, of: Claimant(member), from: request.client) {
      case .failure(let refusal): return refusal
      case .success(var token):
        token.session = request.session.key
        try scope.addressChanges.complete(token, of: scope.members.get(member))
        return nil
      }
    }
    if let refusal { throw refusal }
  }
}

extension Scope {
  var addressChanges: AddressChanges { AddressChanges(scope: self) }
}

extension Notice<TokenValues> {
  static let verifyPhone: Notice = carryingToken(MessageKind("verify-phone", isSecurity: true))
}

extension Notice<JSON> {
  static let addressChange: Notice = .init(MessageKind("address-change", isSecurity: true))
}
