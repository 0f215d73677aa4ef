import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// What a store has taken away, so that restoring an older copy of it gives none of that back.
package struct Revocations {
  /// A member's way in, after it was last voided.
  private struct Account {
    let member: MemberKey
    let generation: Int
    let email: String?
    let phone: String?
    let hash: String?
    let temporaryUntil: Instant?
    let importedDigest: [UInt8]?
    let isUnverified: Bool
  }

  private var keys: [([UInt8], Instant)] = []
  private var roles: [(MemberKey, Member.Role)] = []
  private var identities: [Int] = []
  private var accounts: [Account] = []
  private var optOuts: [(MemberKey, String)] = []
  private var suppressions: [Suppression] = []

  /// Compares the store that is being replaced with the `copy` that takes its place. Nil if that
  /// store cannot be read.
  package init?(in replaced: ReplacedStore, since copy: Transaction, withCredentials: Bool) throws {
    var newer: [ReplacedStore] = []
    for store in [replaced] + (try replaced.predecessors(of: copy)) {
      let isRead: Bool? = try store.read { old in
        // The newest store that has the member speaks for them.
        func speaks(for member: MemberKey) throws -> Bool {
          let query: SQL = "SELECT 1 FROM pacer_members WHERE key = \(member)"
          return try old.exists(query)
            && !newer.contains { try $0.read { try $0.exists(query) } == true }
        }
        try readAccess(in: old, since: copy, for: speaks)
        if withCredentials { try readCredentials(in: old, since: copy, for: speaks) }
        try readOptOuts(in: old, since: copy, for: speaks)
        return true
      }
      if newer.isEmpty, isRead == nil { return nil }
      newer.append(store)
    }
    suppressions = try replaced.read(Suppression.all) ?? []
  }

  /// Returns how many that takes away from the copy.
  package func apply(in scope: Scope) throws -> Int {
    let db: Transaction = scope.db
    var count: Int = roles.count + identities.count + accounts.count
    for (digest, time) in keys {
      count += try db.run(
        "UPDATE pacer_keys SET revoked_at = \(time) WHERE digest = \(digest) AND revoked_at IS NULL"
      )
    }
    for row in identities { try db.run("DELETE FROM pacer_identities WHERE rowid = \(row)") }
    for account in accounts { try carry(account, in: scope) }
    for (member, role) in roles { try scope.members.setRole(role, of: scope.members.get(member)) }
    for (member, topic) in optOuts {
      count += try db.run("REPLACE INTO pacer_preferences VALUES (\(member), \(topic), 'off')")
    }
    return try count + suppressions.count(where: db.suppressions.carry)
  }

  private mutating func readAccess(
    in old: Transaction, since copy: Transaction, for speaks: (MemberKey) throws -> Bool
  ) throws {
    keys += try old.all("SELECT digest, revoked_at FROM pacer_keys WHERE revoked_at IS NOT NULL")
    try copy.each("SELECT key, role FROM pacer_members WHERE role != 'member'") { row in
      let (member, role): (MemberKey, Member.Role) = (try row[0], try row[1])
      let later: Member.Role? = try old.value(
        "SELECT role FROM pacer_members WHERE key = \(member)")
      if let later, later != role, later != .admin, try speaks(member) {
        roles.append((member, later))
      }
    }
  }

  private mutating func readOptOuts(
    in old: Transaction, since copy: Transaction, for speaks: (MemberKey) throws -> Bool
  ) throws {
    try old.each("SELECT member, topic FROM pacer_preferences WHERE choice = 'off'") { row in
      let (member, topic): (MemberKey, String) = (try row[0], try row[1])
      let isLater: Bool = try copy.exists(
        """
        SELECT 1 FROM pacer_members LEFT JOIN pacer_preferences ON member = key AND topic = \(topic)
        WHERE key = \(member) AND choice IS NOT 'off'
        """)
      if isLater, try speaks(member) { optOuts.append((member, topic)) }
    }
  }

  private mutating func readCredentials(
    in old: Transaction, since copy: Transaction, for speaks: (MemberKey) throws -> Bool
  ) throws {
    try copy.each("SELECT rowid, member, provider, digest FROM pacer_identities") { row in
      let (member, provider, digest): (MemberKey, String, [UInt8]) = (
        try row[1], try row[2], try row[3]
      )
      let isLinked: Bool = try old.exists(
        """
        SELECT 1 FROM pacer_identities
        WHERE member = \(member) AND provider = \(provider) AND digest = \(digest)
        """)
      if !isLinked, try speaks(member) { identities.append(try row[0]) }
    }
    // A store of format 1 kept no count.
    guard try old.get(.format) != 1 else { return }
    try old.each(
      "SELECT * FROM pacer_accounts JOIN pacer_members ON key = member WHERE generation > 0"
    ) { row in
      let account: Account = Account(
        member: try row["member"], generation: try row["generation"], email: try row["email"],
        phone: try row["phone"], hash: try row["password_hash"],
        temporaryUntil: try row["temporary_until"], importedDigest: try row["imported_digest"],
        isUnverified: try row["is_unverified"])
      let isLater: Bool = try copy.exists(
        """
        SELECT 1 FROM pacer_members LEFT JOIN pacer_accounts ON member = key
        WHERE key = \(account.member) AND coalesce(generation, 0) < \(account.generation)
        """)
      if isLater, try speaks(account.member) { accounts.append(account) }
    }
  }

  private func carry(_ account: Account, in scope: Scope) throws {
    let (db, key): (Transaction, MemberKey) = (scope.db, account.member)
    if !account.isUnverified { try scope.accounts.claim(scope.members.get(key)) }
    for (column, address) in [("email" as SQL, account.email), ("phone", account.phone)] {
      try db.run(
        """
        INSERT OR IGNORE INTO pacer_former_addresses SELECT key, \(column) FROM pacer_members m
        WHERE key = \(key) AND \(column) != \(address) AND NOT \(Accounts.isUnproved)
        """)
      // Whoever had it at the time of the backup has given it up since.
      try db.run("UPDATE pacer_members SET \(column) = NULL WHERE \(column) = \(address)")
      try db.run("UPDATE pacer_members SET \(column) = \(address) WHERE key = \(key)")
    }
    try db.run("INSERT OR IGNORE INTO pacer_accounts (member) VALUES (\(key))")
    try db.run(
      """
      UPDATE pacer_accounts SET generation = \(account.generation), password_hash = \(account.hash),
        temporary_until = \(account.temporaryUntil), imported_digest = \(account.importedDigest)
      WHERE member = \(key)
      """)
  }
}
