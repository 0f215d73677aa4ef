import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem

extension Members {
  /// What a member may change about themselves.
  private static let ownFields: [MemberField] = [.name, .timezone, .locale, .email, .phone]

  /// A member's own changes. A new address only starts its proof, and the present one ends that.
  package func editOwn(_ changes: JSON, in request: OwnRequest) throws -> Member {
    var fields: MemberFields = try MemberFields(json: changes)
    for field in changes.fields where !Self.ownFields.map(\.rawValue).contains(field.name) {
      throw Refusal(.forbidden, "forbidden", "only a key may change \(field.name)")
    }
    let (member, caller): (Member, Caller) = (
      try get(request.session.member), .session(request.session)
    )
    let email: EmailAddress? = fields.email == member.email ? nil : fields.email
    let phone: PhoneNumber? = fields.phone == member.phone ? nil : fields.phone
    if email != nil || phone != nil {
      try caller.authority.require(.control, on: member.key, in: scope)
      try caller.requireRecentSignIn(in: scope)
    }
    if fields.email != email { try scope.addressChanges.withdraw([.email], of: member) }
    if fields.phone != phone { try scope.addressChanges.withdraw([.phone], of: member) }
    if let email { try scope.addressChanges.ask(for: email, by: member, in: request) }
    if let phone { try scope.addressChanges.ask(for: phone, by: member, in: request) }
    (fields.email, fields.phone) = (nil, nil)
    return try edit(member.key, with: fields, by: caller.actor)
  }

  /// An update by hand. The audit log outlives a member, so it gets no address or number.
  package func edit(_ key: MemberKey, with fields: MemberFields, by actor: Actor) throws -> Member {
    let before: Member = try scope.settled(key)
    guard fields.id ?? before.id == before.id else {
      throw Failure.input("a member's id cannot change", remedy: "Leave it out.")
    }
    if let tier = fields.tier, tier > before.tier, try !scope.accounts.isClaimed(before, by: fields)
    {
      try scope.accounts.requireVerified(before)
    }
    let after: Member = try update(key, with: fields)
    func audit(_ field: MemberField, from old: JSON = .null, to new: JSON = .null) throws {
      try db.audit.record(
        "member.edit", on: field.rawValue, by: actor, member: key, before: old, after: new)
    }
    if after.email != before.email { try audit(.email) }
    if after.phone != before.phone { try audit(.phone) }
    if after.coach != before.coach { try audit(.coach) }
    if fields.passwordHash != nil { try audit(.passwordHash) }
    if after.tier != before.tier { try audit(.tier, from: before.tier.json, to: after.tier.json) }
    if after.role != before.role { try audit(.role, from: before.role.json, to: after.role.json) }
    return after
  }

  package func unassignCoach(of member: Member, by actor: Actor) throws {
    guard member.coach != nil else { return }
    try db.run("UPDATE pacer_members SET coach = NULL WHERE key = \(member.key)")
    try db.audit.record(
      "member.edit", on: MemberField.coach.rawValue, by: actor, member: member.key)
  }

  /// The coach that a chat or call was with: the one named, or else the member's own.
  package func coach(named id: MemberID?, orOf member: Member) throws -> MemberKey {
    guard let coach = try id.map(key(of:)) ?? member.coach else {
      throw Failure.input("coach is missing, and the member has none", remedy: "Name the coach.")
    }
    return coach
  }
}
