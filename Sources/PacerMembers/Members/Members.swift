import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package struct Members: Operations {
  package let scope: Scope

  package static let table: SQL = "pacer_members"

  /// Kept by triggers, because counting a million rows would make `status` slow.
  package static func count(in db: Transaction) throws -> Int {
    try db.get(Meta<Int>("members")) ?? 0
  }

  /// The same member after a change.
  package func reread(_ member: SettledMember) throws -> SettledMember {
    try assumingSettled(member.key)
  }

  func assumingSettled(_ key: MemberKey) throws -> SettledMember {
    guard let member: SettledMember = try first(where: "key = \(key)") else {
      throw Self.missing("that key")
    }
    return member
  }

  /// Staff vouch for the members they add. Only someone who signed up has to prove their address.
  package func isVerified(_ member: MemberKey) throws -> Bool {
    try !scope.askHooks(IsUnverified(member: member))
  }

  /// False once a purge or a restore has removed their row.
  package func exists(_ key: MemberKey) throws -> Bool {
    try db.exists("SELECT 1 FROM pacer_members WHERE key = \(key)")
  }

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

  package func holder(of text: String) throws -> MemberKey? {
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

  /// What a message to someone else may call them. Nil once they are deleted.
  package func name(of id: MemberID?) throws -> String? {
    try id.flatMap(find).flatMap { $0.status == .deleted ? nil : $0.name }
  }

  /// Reads every member.
  package func languages() throws -> [Language] {
    try db.all("SELECT DISTINCT language FROM pacer_members")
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
    try scope.at(time).runHooks(on: MemberSeen(member: member))
  }

  /// The coach that a chat or call was with: the one named, or else the member's own.
  package func coach(named id: MemberID?, orOf member: Member) throws -> MemberKey {
    guard let coach = try id.map(key(of:)) ?? member.coach else {
      throw Failure.input("coach is missing, and the member has none", remedy: "Name the coach.")
    }
    return coach
  }

  /// For a look-up that found nobody. Returns nil, or throws if a waiting inbox row may add this
  /// id, email or phone, so that the request is run again once that row is applied.
  private func nobody<Found>(called name: String) throws -> Found? {
    try scope.inboxFirst.wait(for: MemberInbox.rows(naming: name), in: db)
    return nil
  }

  private func first<Found: Member>(where condition: SQL) throws -> Found? {
    try db.first("SELECT * FROM pacer_members WHERE \(condition)", as: Found.init)
  }

  static func missing(_ what: String) -> Refusal {
    Refusal(.missing, "member_not_found", "no member has \(what)")
  }
}

extension Scope {
  package var members: Members { Members(scope: self) }
}
