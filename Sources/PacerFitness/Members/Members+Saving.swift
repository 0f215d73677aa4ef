import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Members {
  /// Adds a member, with the quota period that is running now.
  @discardableResult
  package func create(_ fields: MemberFields) throws -> Member {
    guard fields.email != nil || fields.phone != nil else {
      throw Refusal(.invalid, "contact_required", "a member needs an email or a phone")
    }
    let id: MemberID = fields.id ?? .random()
    let zone: Zone = fields.zone ?? settings.members.zone
    let insertion: SQL = """
      INSERT INTO pacer_members
        (id, email, phone, name, zone, language, role, tier, coach, joined_at, last_active_at)
      VALUES (\(id), \(fields.email), \(fields.phone), \(fields.name), \(zone),
        \(fields.language ?? settings.members.language), \(fields.role ?? .member),
        \(fields.tier ?? .freemium), \(try fields.coach.map(coachKey)),
        \(fields.joined?.instant(in: zone) ?? now), \(now))
      """
    let key: MemberKey
    do {
      key = try db.insert(insertion)
    } catch let error as StoreError where !error.isEnvironmental {
      // The unique indexes do the checking. Only a refusal needs to know which one objected.
      try refuseTaken("id", id, by: nil)
      try refuseTaken("email", fields.email, by: nil)
      try refuseTaken("phone", fields.phone, by: nil)
      throw error
    }
    let member: Member = try get(key)
    try scope.quotas.open(for: member, anchor: fields.anchor, day: fields.anchorDay)
    if member.tier != .freemium { try scope.subscriptions.align(key, with: member.tier, at: now) }
    try saveFeatureFields(fields, of: member)
    return member
  }

  /// Changes the fields that are given. What was already due is settled under the old values.
  @discardableResult
  package func update(_ key: MemberKey, with fields: MemberFields, notifying: Bool = true) throws
    -> Member
  {
    let before: Member = try scope.settled(key)
    try refuseTaken("email", fields.email, by: key)
    try refuseTaken("phone", fields.phone, by: key)
    let zone: Zone = fields.zone ?? before.zone
    try db.run(
      """
      UPDATE pacer_members SET email = \(fields.email ?? before.email),
        phone = \(fields.phone ?? before.phone), name = \(fields.name ?? before.name),
        zone = \(zone), language = \(fields.language ?? before.language),
        role = \(fields.role ?? before.role),
        coach = \(try fields.coach.map(coachKey) ?? before.coach),
        joined_at = \(fields.joined?.instant(in: zone) ?? before.joinedAt)
      WHERE key = \(key)
      """)
    // Being someone's coach is what opens their record, so it ends with the role.
    if before.role != .member, fields.role == .member {
      try db.run("UPDATE pacer_members SET coach = NULL WHERE coach = \(key)")
    }
    try scope.quotas.setAnchor(fields.anchor, day: fields.anchorDay, for: key)
    if let tier = fields.tier { try scope.subscriptions.move(get(key), to: tier, at: now) }
    let member: Member = try get(key)
    if notifying, member.tier != before.tier {
      try scope.subscriptions.tell(member, of: member.tier, because: .request)
    }
    if zone != before.zone || member.role != before.role { try scope.slots.refill(for: member) }
    // Links went to the old address, which may be someone else's.
    if member.email != before.email || member.email == nil && member.phone != before.phone {
      try scope.tokens.void(of: key)
    }
    if zone != before.zone {
      try scope.plans.follow(zoneOf: member)
      try scope.habits.follow(zoneOf: member)
    }
    try saveFeatureFields(fields, of: member)
    return member
  }

  private func saveFeatureFields(_ fields: MemberFields, of member: Member) throws {
    if let hash = fields.passwordHash { try scope.accounts.adopt(hash, for: member.key) }
    try scope.intakes.save(fields.intake, of: member)
    if let renews = fields.renews {
      try scope.subscriptions.setRenewal(renews, for: member)
    }
  }

  private func coachKey(_ id: MemberID) throws -> MemberKey {
    guard let coach = try find(id), coach.role != .member else {
      throw Refusal(.invalid, "coach_not_found", "no coach has the id \(id.rawValue.quoted)")
    }
    return coach.key
  }

  private func refuseTaken(_ column: SQL, _ value: (some Storable)?, by owner: MemberKey?) throws {
    guard let value,
      try db.exists(
        "SELECT 1 FROM pacer_members WHERE \(column) = \(value) AND key IS NOT \(owner)")
    else { return }
    throw Refusal(.conflict, "\(column.text)_taken", "another member has this \(column.text)")
  }
}
