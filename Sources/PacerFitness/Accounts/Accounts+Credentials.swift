import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Accounts {
  /// Ends the member's sessions, links and codes, and returns how many. It is called on each change
  /// of their hash, address or role. It keeps a guardian's link, the spared `session`, and any
  /// change of address that this session asked for.
  @discardableResult
  func voidCredentials(of member: MemberKey, sparing session: SessionKey? = nil) throws
    -> Int
  {
    try db.run(
      """
      INSERT INTO pacer_accounts (member, generation) VALUES (\(member), 1)
      ON CONFLICT DO UPDATE SET generation = generation + 1
      """)
    let isSpared: SQL = "purpose = \(Token.Purpose.guardian) OR coalesce(session = \(session), 0)"
    return try scope.tokens.end(where: "member = \(member) AND NOT (\(isSpared))", as: "voided")
      + scope.sessions.end(where: "member = \(member) AND key IS NOT \(session)")
  }

  /// For a restore: any session, link or code in the backup may have been used or revoked since.
  func voidEveryonesCredentials() throws -> Int {
    try scope.tokens.end(where: "1", as: "voided") + scope.sessions.end(where: "1")
  }

  func passwordHash(of member: MemberKey) throws -> PasswordHash? {
    let text: String? = try db.value(
      """
      SELECT password_hash FROM pacer_accounts
      WHERE member = \(member) AND (temporary_until IS NULL OR temporary_until > \(now))
      """)
    return try text.map(PasswordHash.init(parsing:))
  }

  /// A bcrypt hash's cost starts 56 characters from its end. Any other's follows its scheme.
  func costliestHashes() throws -> CostliestHashes {
    let cost: String? = try db.value(
      """
      SELECT substr(password_hash, -56, 2) FROM pacer_accounts
      WHERE substr(password_hash, -60, 2) = '$2'
        AND substr(password_hash, -56, 2) <= \(String(PasswordHash.costs.upperBound))
      ORDER BY 1 DESC LIMIT 1
      """)
    let derived: [String] = try DerivedKey.Scheme.allCases.compactMap { scheme in
      try db.value(
        """
        SELECT password_hash FROM pacer_accounts WHERE substr(password_hash, 1, 1) IN ('p', 's')
          AND substr(password_hash, 1, instr(password_hash, '$')) = \(scheme.rawValue + "$")
        ORDER BY CAST(substr(password_hash, instr(password_hash, '$') + 1) AS INTEGER) DESC LIMIT 1
        """)
    }
    // A damaged hash must not stop everyone else from signing in.
    return CostliestHashes(
      bcrypt: cost.flatMap { Int($0) } ?? 0,
      derived: derived.compactMap { (try? PasswordHash(parsing: $0))?.derivedKey })
  }

  /// Returns whether they had one.
  func removePassword(of member: MemberKey) throws -> Bool {
    try db.run(
      """
      UPDATE pacer_accounts SET password_hash = NULL, temporary_until = NULL, imported_digest = NULL
      WHERE member = \(member) AND password_hash IS NOT NULL
      """) > 0
  }

  /// With an `end`, the password is a temporary one.
  func store(_ hash: PasswordHash, for member: MemberKey, until end: Instant? = nil) throws {
    try db.run(
      """
      INSERT INTO pacer_accounts (member, password_hash, temporary_until)
      VALUES (\(member), \(hash.text), \(end))
      ON CONFLICT DO UPDATE SET password_hash = excluded.password_hash, temporary_until = \(end)
      """)
  }

  /// Takes a hash from outside. The same one again changes nothing, so a repeated import cannot
  /// bring back a password that the member has replaced. Returns whether it is new.
  @discardableResult
  func adopt(_ hash: PasswordHash, for member: MemberKey) throws -> Bool {
    try db.run(
      """
      INSERT INTO pacer_accounts (member, password_hash, imported_digest)
      VALUES (\(member), \(hash.text), \(Digest.sha256(hash.text.bytes)))
      ON CONFLICT DO UPDATE
      SET password_hash = excluded.password_hash, imported_digest = excluded.imported_digest,
        temporary_until = NULL
      WHERE imported_digest IS NOT excluded.imported_digest
      """) > 0
  }

  func isNew(_ hash: PasswordHash?, for member: MemberKey) throws -> Bool {
    try hash.map { Digest.sha256($0.text.bytes) }
      .differs(
        from: db.value("SELECT imported_digest FROM pacer_accounts WHERE member = \(member)"))
  }

  /// For a restore: gives the member the password and addresses that they had in the replaced
  /// store.
  func carry(_ later: Credentials) throws {
    let key: MemberKey = later.member
    if !later.isUnverified { try claim(scope.members.get(key)) }
    try scope.members.carryAddresses(email: later.email, phone: later.phone, to: key)
    try db.run("INSERT OR IGNORE INTO pacer_accounts (member) VALUES (\(key))")
    try db.run(
      """
      UPDATE pacer_accounts SET generation = \(later.generation),
        password_hash = \(later.passwordHash), temporary_until = \(later.temporaryUntil),
        imported_digest = \(later.importedDigest)
      WHERE member = \(key)
      """)
  }
}

/// A member's password and addresses, as read from the store that a restore replaces.
struct Credentials: Decodable {
  let member: MemberKey
  let generation: Int
  let email: String?
  let phone: String?
  let passwordHash: String?
  let temporaryUntil: Instant?
  let importedDigest: [UInt8]?
  let isUnverified: Bool
}
