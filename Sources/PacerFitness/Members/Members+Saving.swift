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
      try makeRoom(email: fields.email, phone: fields.phone, for: nil)
      key = try db.insert(insertion)
    }
    let member: Member = try get(key)
    try scope.quotas.open(for: member, anchor: fields.anchor, day: fields.anchorDay)
    if member.tier != .freemium { try scope.subscriptions.align(key, with: member.tier, at: now) }
    if let hash = fields.passwordHash { try scope.accounts.adopt(hash, for: key) }
    try saveFeatureFields(fields, of: member)
    return member
  }

  /// Changes the fields that are given, on staff's word. What was already due is settled under the
  /// old values.
  @discardableResult
  package func update(_ key: MemberKey, with fields: MemberFields, notifying: Bool = true) throws
    -> Member
  {
    var before: Member = try scope.settled(key)
    guard before.status != .deleted else { throw Refusal.memberDeleted }
    let isClaim: Bool = try scope.accounts.isClaimed(before, by: fields)
    if isClaim {
      try scope.accounts.clearSignUp(of: before)
      before = try get(key)
    }
    // An unproved number must not pass for proved along with the email that staff give.
    let keepsPhone: Bool = !isClaim || fields.email == nil
    try readdress(
      before, email: fields.email ?? before.email,
      phone: fields.phone ?? (keepsPhone ? before.phone : nil))
    if isClaim { try scope.accounts.markVerified(before) }
    let zone: Zone = fields.zone ?? before.zone
    try db.run(
      """
      UPDATE pacer_members SET name = \(fields.name ?? before.name),
        zone = \(zone), language = \(fields.language ?? before.language),
        coach = \(try fields.coach.map(coachKey) ?? before.coach),
        joined_at = \(fields.joined?.instant(in: zone) ?? before.joinedAt)
      WHERE key = \(key)
      """)
    if let role = fields.role, role != before.role { try setRole(role, of: before) }
    try scope.quotas.setAnchor(fields.anchor, day: fields.anchorDay, for: key)
    if let tier = fields.tier { try scope.subscriptions.move(get(key), to: tier, at: now) }
    let member: Member = try get(key)
    if notifying, member.tier != before.tier {
      try scope.subscriptions.tell(member, of: member.tier, because: .request)
    }
    if let hash = fields.passwordHash, try scope.accounts.adopt(hash, for: key) {
      try scope.accounts.voidCredentials(of: key)
    }
    if zone != before.zone {
      try scope.slots.refill(for: member)
      try scope.plans.follow(zoneOf: member)
      try scope.habits.follow(zoneOf: member)
    }
    try saveFeatureFields(fields, of: member)
    return member
  }

  func setRole(_ role: Member.Role, of member: Member) throws {
    try db.run("UPDATE pacer_members SET role = \(role) WHERE key = \(member.key)")
    // Being someone's coach is what opens their record, so it ends with the role.
    if role == .member {
      try db.run("UPDATE pacer_members SET coach = NULL WHERE coach = \(member.key)")
    }
    try scope.accounts.voidCredentials(of: member.key)
    try scope.slots.refill(for: get(member.key))
  }

  /// For addresses that are proved or assigned. Whoever got in through an old one is shut out.
  func readdress(
    _ member: Member, email: EmailAddress?, phone: PhoneNumber?,
    sparing session: Key<MemberSession>? = nil
  ) throws {
    guard email != member.email || phone != member.phone else { return }
    try makeRoom(email: email, phone: phone, for: member.key)
    let replaced: [String] = [
      email == member.email ? nil : member.email?.description,
      phone == member.phone ? nil : member.phone?.description,
    ].compactMap { $0 }
    let unproved: String? = try scope.accounts.isVerified(member) ? nil : member.firstAddress
    for address in replaced where address != unproved {
      try db.run("INSERT OR IGNORE INTO pacer_former_addresses VALUES (\(member.key), \(address))")
    }
    try db.run(
      "UPDATE pacer_members SET email = \(email), phone = \(phone) WHERE key = \(member.key)")
    if !replaced.isEmpty { try scope.accounts.voidCredentials(of: member.key, sparing: session) }
  }

  private func makeRoom(email: EmailAddress?, phone: PhoneNumber?, for member: MemberKey?) throws {
    try scope.accounts.evictUnproved(from: email?.description, for: member)
    try scope.accounts.evictUnproved(from: phone?.description, for: member)
    try refuseTaken("email", email, by: member)
    try refuseTaken("phone", phone, by: member)
  }

  private func saveFeatureFields(_ fields: MemberFields, of member: Member) throws {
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
