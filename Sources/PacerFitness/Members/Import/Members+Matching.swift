import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Members {
  /// The member whom `fields` describe, or nil for a new one: by id if there is one, else by email
  /// or phone. Throws if the fields could be neither.
  func match(_ fields: MemberFields) throws -> MemberKey? {
    let found: (MemberKey?, MemberKey?, MemberKey?)? = try db.first(
      """
      SELECT (SELECT key FROM pacer_members WHERE id = \(fields.id)),
        (SELECT key FROM pacer_members WHERE email = \(fields.email)),
        (SELECT key FROM pacer_members WHERE phone = \(fields.phone))
      """
    ) { (try $0[0], try $0[1], try $0[2]) }
    let (byID, byEmail, byPhone): (MemberKey?, MemberKey?, MemberKey?) = found ?? (nil, nil, nil)
    let match: MemberKey? = fields.id == nil ? byEmail ?? byPhone : byID
    if let email = fields.email, let byEmail, byEmail != match {
      throw try taken(email.description, by: byEmail).at("email")
    }
    if let phone = fields.phone, let byPhone, byPhone != match {
      throw try taken(phone.description, by: byPhone).at("phone")
    }
    guard match != nil || fields.email != nil || fields.phone != nil else {
      throw Failure.input(
        "a new member needs an email or a phone",
        remedy: fields.id.map { "Add one, or check the id \($0.rawValue.quoted)." }
          ?? "Add one, or remove the row.")
    }
    return match
  }

  /// Whether saving `fields` would make any difference to `member`.
  func isChanged(_ member: Member, by fields: MemberFields) throws -> Bool {
    func differs<Value: Equatable>(_ given: Value?, _ held: @autoclosure () throws -> Value?) throws
      -> Bool
    {
      try given != nil && given != held()
    }
    let zone: Zone = fields.zone ?? member.zone
    let changes: [Bool] = try [
      differs(fields.email, member.email),
      differs(fields.phone, member.phone),
      differs(fields.name, member.name),
      differs(fields.zone, member.zone),
      differs(fields.language, member.language),
      differs(fields.role, member.role),
      differs(fields.tier, member.tier),
      differs(fields.coach, member.coach.map { try get($0).id }),
      differs(fields.joined?.instant(in: zone), member.joinedAt),
      differs(fields.anchor, scope.quotas.period(of: member.key).anchor),
      differs(fields.anchorDay, scope.quotas.period(of: member.key).anchorDay),
      fields.renews.flatMap { try scope.subscriptions.moving(to: $0, for: member) } != nil,
      differs(
        fields.passwordHash.map { Digest.sha256($0.text.bytes) },
        db.value("SELECT imported_digest FROM pacer_accounts WHERE member = \(member.key)")),
    ]
    if changes.contains(true) { return true }
    guard !fields.intake.isEmpty else { return false }
    let intake: Intake = try scope.intakes.get(member.key)
    return intake.merging(fields.intake) != intake
  }

  private func taken(_ contact: String, by owner: MemberKey) throws -> Failure {
    .input(
      "\(contact.quoted) belongs to the member \(try get(owner).id.rawValue.quoted)",
      remedy: "Correct it, or change that member first.")
  }
}
