import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Members {
  private struct Holder {
    let key: MemberKey
    let column: String
    let address: String
    let isUnproved: Bool
  }

  /// The member whom `fields` describe, or nil for a new one: by id if there is one, else by email
  /// or phone. Throws if the fields could be neither.
  func match(_ fields: MemberFields) throws -> MemberKey? {
    let byID: MemberKey? = try db.value("SELECT key FROM pacer_members WHERE id = \(fields.id)")
    var holders: [Holder] = []
    if let email = fields.email { holders += try holder(of: email.description, in: "email") }
    if let phone = fields.phone { holders += try holder(of: phone.description, in: "phone") }
    // A sign-up that never proved the address gives way to anyone else.
    let firm: [Holder] = holders.filter { !$0.isUnproved }
    let match: MemberKey? = fields.id == nil ? (firm + holders).first?.key : byID
    if let other = firm.first(where: { $0.key != match }) {
      throw try taken(other.address, by: other.key).at(other.column)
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
      scope.accounts.isClaimed(member, by: fields),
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

  private func holder(of address: String, in column: SQL) throws -> [Holder] {
    try db.all(
      """
      SELECT key, coalesce(email, phone) = \(column) AND \(Accounts.isUnproved)
      FROM pacer_members m WHERE \(column) = \(address)
      """
    ) { Holder(key: try $0[0], column: column.text, address: address, isUnproved: try $0[1]) }
  }

  private func taken(_ contact: String, by owner: MemberKey) throws -> Failure {
    .input(
      "\(contact.quoted) belongs to the member \(try get(owner).id.rawValue.quoted)",
      remedy: "Correct it, or change that member first.")
  }
}
