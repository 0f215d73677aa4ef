import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Members {
  /// Only the app's own table may have a member without an address, as its user is.
  @discardableResult
  package func create(_ typed: MemberFields, needsAddress: Bool = true) throws -> SettledMember {
    let fields: MemberFields = try typed.resolved(in: scope)
    guard fields.email != nil || fields.phone != nil || !needsAddress else {
      throw Refusal.contactRequired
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
    let member: SettledMember = try assumingSettled(key)
    try scope.runHooks(on: MemberCreated(member: member, fields: fields))
    return member
  }

  /// Changes the fields that are given, on staff's word. What was already due is settled under the
  /// old values.
  @discardableResult
  package func update(
    _ key: MemberKey, with typed: MemberFields, notifying: Bool = true, needsAddress: Bool = true
  ) throws -> SettledMember {
    let fields: MemberFields = try typed.resolved(in: scope)
    let stale: Member = try scope.settled(key)
    guard stale.status != .deleted else { throw Refusal.memberDeleted }
    try scope.runHooks(on: MemberWillUpdate(member: stale, fields: fields))
    let before: Member = try get(key)
    let new = Profile(of: before, with: fields, usually: settings.members)
    guard new.email != nil || new.phone != nil || before.firstAddress == nil || !needsAddress else {
      throw Refusal.contactRequired
    }
    try readdress(before, email: new.email, phone: new.phone)
    let coach: MemberKey? = fields.value(.coach, try fields.coach.map(coachKey), or: before.coach)
    try db.run(
      """
      UPDATE pacer_members SET name = \(new.name), zone = \(new.zone), language = \(new.language),
        coach = \(coach), joined_at = \(new.joinedAt)
      WHERE key = \(key)
      """)
    if let role = fields.role, role != before.role { try setRole(role, of: before) }
    try scope.runHooks(on: MemberUpdated(member: get(key), fields: fields, isNotified: notifying))
    let member: SettledMember = try assumingSettled(key)
    if notifying, coach != nil, coach != before.coach {
      try scope.runHooks(on: CoachAssigned(member: get(key)))
    }
    if new.zone != before.zone {
      try scope.runHooks(on: ZoneChanged(member: member, before: before.zone))
    }
    return member
  }

  /// Whether saving `fields` would make any difference to `member`.
  package func isChanged(_ member: Member, by typed: MemberFields) throws -> Bool {
    let fields: MemberFields = try typed.resolved(in: scope)
    let coach: MemberID? = try member.coach.map { try get($0).id }
    let own: [Bool] = [
      Profile(of: member, with: fields, usually: settings.members)
        != Profile(of: member, with: MemberFields(), usually: settings.members),
      fields.role.differs(from: member.role), fields.tier.differs(from: member.tier),
      fields.value(.coach, fields.coach, or: coach) != coach,
    ]
    return try own.contains(true)
      || scope.askHooks(WouldUpdateChange(member: member, fields: fields))
  }

  /// The usage already counted in the running quota period is kept.
  package func setTier(_ tier: Tier, of member: Member) throws {
    try db.run("UPDATE pacer_members SET tier = \(tier) WHERE key = \(member.key)")
    let isUpgrade: Bool = try scope.tiers.isHigher(tier, than: member.tier)
    try scope.runHooks(on: TierChanged(before: member, tier: tier, isUpgrade: isUpgrade))
  }

  package func setRole(_ role: Member.Role, of member: Member) throws {
    try db.run("UPDATE pacer_members SET role = \(role) WHERE key = \(member.key)")
    // A coach can read the records of the members assigned to them, so losing the role must end
    // those assignments.
    if role == .member {
      try db.run("UPDATE pacer_members SET coach = NULL WHERE coach = \(member.key)")
    }
    try scope.runHooks(on: RoleChanged(member: member.key))
  }

  /// Into or out of the wait for a guardian; a deleted member stays so. Returns whether that
  /// changed anything.
  @discardableResult
  package func setActive(_ isActive: Bool, for member: MemberKey) throws -> Bool {
    let (new, old): (SQL, SQL) =
      isActive ? (Self.freeStatus, "'inactive'") : ("'inactive'", "'active', 'suspended'")
    return try db.run(
      "UPDATE pacer_members SET status = \(new) WHERE key = \(member) AND status IN (\(old))") > 0
  }

  /// Returns whether that changed anything.
  package func setSuspended(_ isSuspended: Bool, for member: MemberKey) throws -> Bool {
    let changed: Int = try db.run(
      """
      UPDATE pacer_members SET suspended_at = \(isSuspended ? now : nil)
      WHERE key = \(member) AND (suspended_at IS NULL) = \(isSuspended)
      """)
    try db.run(
      """
      UPDATE pacer_members SET status = \(Self.freeStatus)
      WHERE key = \(member) AND status IN ('active', 'suspended')
      """)
    if changed > 0, isSuspended { try scope.runHooks(on: MemberSuspended(member: member)) }
    return changed > 0
  }

  /// The status of a member who is neither deleted nor waiting for a guardian.
  private static let freeStatus: SQL = "iif(suspended_at IS NULL, 'active', 'suspended')"

  package func markDeleted(_ member: MemberKey) throws {
    try db.run("UPDATE pacer_members SET status = 'deleted' WHERE key = \(member)")
    try scope.runHooks(on: MemberDeleted(member: member))
  }

  package func markUndeleted(_ member: MemberKey) throws {
    try db.run("UPDATE pacer_members SET status = \(Self.freeStatus) WHERE key = \(member)")
    try scope.runHooks(on: MemberUndeleted(member: member))
  }

  package func unassignCoach(of member: SettledMember, by actor: Actor) throws {
    guard member.coach != nil else { return }
    try db.run("UPDATE pacer_members SET coach = NULL WHERE key = \(member.key)")
    try db.audit.record(
      "member.edit", on: MemberField.coach.name, by: actor, about: member.key)
  }

  /// Removes what was entered in the member's name: the rows of `speaksForOwner` tables, the name,
  /// and a phone held beside an email.
  package func clearStatements(of member: MemberKey) throws {
    for table in scope.app.features.tables where table.speaksForOwner {
      try db.run("DELETE FROM \(table.sql) WHERE member = \(member)")
    }
    try db.run(
      """
      UPDATE pacer_members SET name = NULL, phone = iif(email IS NULL, phone, NULL)
      WHERE key = \(member)
      """)
  }

  /// Frees a deleted member's id for someone else.
  package func retireID(of member: Member) throws {
    try db.run(
      "UPDATE pacer_members SET id = \("deleted:\(member.key)" as String) WHERE key = \(member.key)"
    )
  }

  package func coachKey(_ id: MemberID) throws -> MemberKey {
    guard let coach = try find(id), coach.role != .member else {
      throw Refusal(.invalid, "coach_not_found", "no coach has the id \(id.rawValue.quoted)")
    }
    return coach.key
  }
}

/// A member's own columns, as they would be with some fields saved.
private struct Profile: Equatable {
  let email: EmailAddress?
  let phone: PhoneNumber?
  let name: String?
  let zone: Zone
  let language: Language
  let joinedAt: Instant

  init(of member: Member, with fields: MemberFields, usually usual: MemberSettings) {
    email = fields.value(.email, fields.email, or: member.email)
    phone = fields.value(.phone, fields.phone, or: member.phone)
    name = fields.value(.fullName, fields.name, or: member.name)
    zone = fields.value(.timezone, fields.zone, or: member.zone) ?? usual.zone
    language = fields.value(.locale, fields.language, or: member.language) ?? usual.language
    joinedAt = fields.joined?.instant(in: zone) ?? member.joinedAt
  }
}
