import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package struct Members: Feature {
  let scope: Scope

  package func get(_ key: MemberKey) throws -> Member {
    guard let member = try first(where: "key = \(key)") else { throw Self.missing("that key") }
    return member
  }

  func standing(of key: MemberKey) throws -> (role: Member.Role, status: Member.Status) {
    let found: (Member.Role, Member.Status)? = try db.first(
      "SELECT role, status FROM pacer_members WHERE key = \(key)")
    guard let (role, status) = found else { throw Self.missing("that key") }
    return (role, status)
  }

  package func find(_ id: MemberID) throws -> Member? {
    try first(where: "id = \(id)") ?? nobody(called: id.rawValue)
  }

  package func find(_ email: EmailAddress) throws -> Member? {
    for reading in [email, email.dotless, email.dotted] {
      if let reading, let member = try first(where: "email = \(reading)") { return member }
    }
    return try email.dotted.flatMap { try nobody(called: "\($0)") } ?? nobody(called: "\(email)")
  }

  package func find(_ phone: PhoneNumber) throws -> Member? {
    try first(where: "phone = \(phone)") ?? nobody(called: "\(phone)")
  }

  package func key(of id: MemberID) throws -> MemberKey {
    let key: MemberKey? =
      try db.value("SELECT key FROM pacer_members WHERE id = \(id)") ?? nobody(called: id.rawValue)
    guard let key else { throw Self.missing("the id \(id.rawValue.quoted)") }
    return key
  }

  /// Finds a member by whichever of id, email or phone an admin typed.
  package func lookUp(_ text: String) throws -> MemberKey {
    guard let key = try holder(of: text) ?? nobody(called: text) else {
      throw Self.missing("the id, email or phone \(text.quoted)")
    }
    return key
  }

  func holder(of text: String) throws -> MemberKey? {
    // Text that is no address or number simply matches on neither.
    let email: EmailAddress? = try? EmailAddress(parsing: text)
    let phone: PhoneNumber? = try? PhoneNumber(parsing: text)
    return try db.value(
      """
      SELECT key FROM pacer_members
      WHERE id = \(text.trimmed) OR phone = \(phone)
        OR email IN (\(email), \(email?.dotless), \(email?.dotted))
      ORDER BY id = \(text.trimmed) DESC, email = \(email) DESC
      """)
  }

  /// The member with this email or phone, as it is stored.
  package func owner(of address: String) throws -> MemberKey? {
    try db.value("SELECT key FROM pacer_members WHERE email = \(address) OR phone = \(address)")
  }

  package func admins() throws -> [Member] {
    try db.all(
      "SELECT * FROM pacer_members WHERE role != 'member' AND role = 'admin' AND status = 'active'",
      as: Member.init)
  }

  /// Notes a sign of life. A report that arrives late never moves the time back.
  package func noteActivity(of member: Member, at time: Instant) throws {
    guard time > member.lastActiveAt else { return }
    try db.run("UPDATE pacer_members SET last_active_at = \(time) WHERE key = \(member.key)")
    try scope.plans.resume(for: member, at: time)
  }

  /// Nil, unless the inbox may be about to add someone with that id, email or phone.
  private func nobody<Found>(called name: String) throws -> Found? {
    try scope.inboxFirst.wait(for: MemberInbox.rows(naming: name), in: db)
    return nil
  }

  private func first(where condition: SQL) throws -> Member? {
    try db.first("SELECT * FROM pacer_members WHERE \(condition)", as: Member.init)
  }

  private static func missing(_ what: String) -> Refusal {
    Refusal(.missing, "member_not_found", "no member has \(what)")
  }
}

extension Scope {
  package var members: Members { Members(scope: self) }
}
