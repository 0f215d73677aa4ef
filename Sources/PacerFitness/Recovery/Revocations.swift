import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// What a store has taken away, so that restoring an older copy of it gives none of that back.
struct Revocations {

  private var keys: [([UInt8], Instant)] = []
  private var roles: [(MemberKey, Member.Role)] = []
  private var suspended: [MemberKey] = []
  private var identities: [Int64] = []
  private var accounts: [Credentials] = []
  private var optOuts: [(MemberKey, Topic)] = []
  private var suppressions: [OwnedSuppression] = []

  /// Compares the store that is being replaced with the `copy` that takes its place. Nil if that
  /// store cannot be read.
  init?(in replaced: ReplacedStore, since copy: Transaction, withCredentials: Bool) throws {
    var newer: [ReplacedStore] = []
    for store in [replaced] + (try replaced.predecessors(of: copy)) {
      let isRead: Bool? = try store.read { old in
        // Whether this is the newest store that has the member. Only that store's view of them
        // counts.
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
    suppressions = try replaced.read(OwnedSuppression.all) ?? []
  }

  /// Repeats the revocations in the restored copy, and returns how many it made.
  func apply(in scope: Scope) throws -> Int {
    var count: Int = roles.count + identities.count + accounts.count
    for (digest, time) in keys { count += try scope.keys.carryRevocation(of: digest, at: time) }
    for row in identities { try scope.identities.remove(row: row) }
    for account in accounts { try scope.accounts.carry(account) }
    for (member, role) in roles { try scope.members.setRole(role, of: scope.members.get(member)) }
    count += try suspended.count { try scope.members.setSuspended(true, for: $0) }
    for (member, topic) in optOuts {
      count += try scope.preferences.carryOptOut(from: topic, of: member)
    }
    return try count + suppressions.count(where: scope.db.suppressions.carry)
  }

  private mutating func readAccess(
    in old: Transaction, since copy: Transaction, for speaks: (MemberKey) throws -> Bool
  ) throws {
    keys += try old.all("SELECT digest, revoked_at FROM pacer_keys WHERE revoked_at IS NOT NULL")
    try copy.each("SELECT key, role FROM pacer_members WHERE role != 'member'") { row in
      let (member, role): (MemberKey, Member.Role) = (try row["key"], try row["role"])
      let later: Member.Role? = try old.value(
        "SELECT role FROM pacer_members WHERE key = \(member)")
      if let later, later != role, later != .admin, try speaks(member) {
        roles.append((member, later))
      }
    }
    guard try old.get(.format) != 1 else { return }
    suspended += try old.all("SELECT key FROM pacer_members WHERE suspended_at IS NOT NULL")
      .filter(speaks)
  }

  private mutating func readOptOuts(
    in old: Transaction, since copy: Transaction, for speaks: (MemberKey) throws -> Bool
  ) throws {
    try old.each("SELECT member, topic FROM pacer_preferences WHERE choice = 'off'") { row in
      let (member, topic): (MemberKey, Topic) = (try row["member"], try row["topic"])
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
    try copy.each("SELECT rowid AS item, * FROM pacer_identities") { row in
      let member: MemberKey = try row["member"]
      let (provider, digest): (String, [UInt8]) = (try row["provider"], try row["digest"])
      let isLinked: Bool = try old.exists(
        """
        SELECT 1 FROM pacer_identities
        WHERE member = \(member) AND provider = \(provider) AND digest = \(digest)
        """)
      if !isLinked, try speaks(member) { identities.append(try row["item"]) }
    }
    // A store of format 1 has no `generation` column to show whose credentials changed.
    guard try old.get(.format) != 1 else { return }
    try old.each(
      "SELECT * FROM pacer_accounts JOIN pacer_members ON key = member WHERE generation > 0"
    ) { row in
      let account: Credentials = try row.decode()
      let isLater: Bool = try copy.exists(
        """
        SELECT 1 FROM pacer_members LEFT JOIN pacer_accounts ON member = key
        WHERE key = \(account.member) AND coalesce(generation, 0) < \(account.generation)
        """)
      if isLater, try speaks(account.member) { accounts.append(account) }
    }
  }

}
