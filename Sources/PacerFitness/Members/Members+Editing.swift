import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem

extension Members {
  /// What a member may change about themselves.
  private static let ownFields: [MemberField] = [.name, .timezone, .locale, .email, .phone]

  /// Applies an object of fields, as far as the caller has a say in them.
  package func edit(_ key: MemberKey, with changes: JSON, by caller: Caller) throws -> Member {
    let given: [JSON.Field] = changes.fields.filter { $0.value != .null }
    let fields: MemberFields = try MemberFields(json: .object(given))
    let member: Member = try get(key)
    switch caller {
    case .key(let apiKey):
      guard apiKey.role == .admin || (member.role != .admin && fields.role != .admin) else {
        throw Refusal(.forbidden, "forbidden", "only an admin key makes or alters an admin")
      }
    case .session:
      for field in given where !Self.ownFields.map(\.rawValue).contains(field.name) {
        throw Refusal(.forbidden, "forbidden", "only a key may change \(field.name)")
      }
      if (fields.email ?? member.email) != member.email
        || (fields.phone ?? member.phone) != member.phone
      {
        try caller.requireRecentSignIn(in: scope)
      }
    }
    return try edit(key, with: fields, by: caller.actor)
  }

  /// An update by hand. The audit log outlives a member, so it gets no address or number.
  package func edit(_ key: MemberKey, with fields: MemberFields, by actor: Actor) throws -> Member {
    let before: Member = try scope.settled(key)
    guard fields.id ?? before.id == before.id else {
      throw Failure.input("a member's id cannot change", remedy: "Leave it out.")
    }
    if let tier = fields.tier, tier > before.tier { try scope.accounts.requireVerified(before) }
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
