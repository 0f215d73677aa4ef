import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

package struct Roster: Operations {
  package let scope: Scope
  /// What a member may change about themselves.
  private static let ownFields: [MemberField] = [.fullName, .timezone, .locale, .email, .phone]

  /// A member's changes to their own profile. A new email or phone is not saved until its link or
  /// code is used, and giving the present address cancels such a pending change.
  package func editOwn(_ changes: JSON, in request: SelfService) throws -> SettledMember {
    var fields = try MemberFields(json: changes, among: scope.app.features).clearingEmptied()
    for field in changes.fields where !Self.ownFields.map(\.name).contains(field.name) {
      throw Refusal(.forbidden, "forbidden", "only a key may change \(field.name)")
    }
    let (member, caller): (Member, Caller) = (
      try scope.members.get(request.session.member), .session(request.session)
    )
    let email: EmailAddress? = fields.email == member.email ? nil : fields.email
    let phone: PhoneNumber? = fields.phone == member.phone ? nil : fields.phone
    let kept: (email: EmailAddress?, phone: PhoneNumber?) = (
      fields.value(.email, nil, or: member.email), fields.value(.phone, nil, or: member.phone)
    )
    let isDropping: Bool = kept != (member.email, member.phone)
    if email != nil || phone != nil || isDropping {
      try caller.authority.require(.control, on: member.key, in: scope)
      try caller.requireRecentSignIn(in: scope)
    }
    if isDropping {
      guard kept.email != nil || kept.phone != nil else { throw Refusal.contactRequired }
      try scope.accounts.requireVerified(member)
      try scope.members.readdress(
        member, email: kept.email, phone: kept.phone, sparing: request.session.key)
    }
    if fields.email != email { try scope.addressChanges.withdraw([.email], of: member) }
    if fields.phone != phone { try scope.addressChanges.withdraw([.phone], of: member) }
    if let email { try scope.addressChanges.ask(for: email, by: member, in: request) }
    if let phone { try scope.addressChanges.ask(for: phone, by: member, in: request) }
    (fields.email, fields.phone) = (nil, nil)
    return try edit(member.key, with: fields, by: caller.actor)
  }

  /// The member whom the app means by `fields`: by id if there is one, else by email or phone.
  package func find(_ fields: MemberFields) throws -> Member? {
    if let id = fields.id { return try scope.members.find(id) }
    return try [fields.email.flatMap(scope.members.find), fields.phone.flatMap(scope.members.find)]
      .compactMap { $0 }.first { $0.status != .deleted }
  }

  /// An update by hand. The audit log outlives a member, so it gets no address or number.
  package func edit(
    _ key: MemberKey, with fields: MemberFields, by actor: Actor, notifying: Bool = true
  ) throws
    -> SettledMember
  {
    let before: Member = try scope.settled(key)
    guard fields.id ?? before.id == before.id else {
      throw Failure.input("a member's id cannot change", remedy: "Leave it out.")
    }
    if let tier = try fields.resolved(in: scope).tier,
      try scope.tiers.isHigher(tier, than: before.tier),
      try !scope.accounts.isClaimed(before, by: fields)
    {
      try scope.accounts.requireVerified(before)
    }
    let after: SettledMember = try scope.members.update(key, with: fields, notifying: notifying)
    func audit(_ field: String, from old: JSON = .null, to new: JSON = .null) throws {
      try db.audit.record(
        "member.edit", on: field, by: actor, about: key, before: old, after: new)
    }
    if after.email != before.email { try audit("email") }
    if after.phone != before.phone { try audit("phone") }
    if after.coach != before.coach { try audit("coach") }
    if fields.passwordHash != nil || fields.cleared.contains(.passwordHash) {
      try audit("password_hash")
    }
    if after.tier != before.tier { try audit("tier", from: before.tier.json, to: after.tier.json) }
    if after.role != before.role { try audit("role", from: before.role.json, to: after.role.json) }
    return after
  }

}

extension Scope {
  package var roster: Roster { Roster(scope: self) }
}
