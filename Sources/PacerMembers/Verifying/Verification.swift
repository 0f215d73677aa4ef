import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// One kind of damage, with how much of it there is.
package struct Damage: Record {
  let check: String
  package let problem: String
  package fileprivate(set) var count: Int
  /// The first few members affected, as examples.
  package fileprivate(set) var members: [MemberID] = []
  let mendable: Bool
  package let remedy: String

  package init(_ check: String, _ problem: String, count: Int = 0, remedy: String? = nil) {
    self.check = check
    self.problem = problem
    self.count = count
    mendable = remedy == nil
    self.remedy = remedy ?? "Run 'pacer verify --repair'."
  }
}

/// Audits a store against the rules. It reads a slice of the members at a time, so that it neither
/// blocks a writer nor keeps the write-ahead log from being emptied.
package struct Verification {
  private let app: Fitness
  private let store: Store

  private static let slice: Int64 = 5000
  private static let byHand: String = "See 'pacer explain MEMBER', and mend it or restore a backup."

  package init(_ app: Fitness, of store: Store) {
    self.app = app
    self.store = store
  }

  package func findings() throws -> [Damage] {
    let ofMembers: [Damage] = try app.features.invariants.map { invariant in
      var damage = Damage(
        invariant.name, "members \(invariant.problem)",
        remedy: invariant.repair == nil ? Self.byHand : nil)
      try eachBreach(of: invariant) { damage.add($1) }
      return damage
    }
    let orphans: [Damage] = try store.read(ForeignKey.all).map { reference in
      Damage("orphans", reference.problem, count: try store.read(reference.countBroken))
    }
    return try ([unreadableMembers()] + ofMembers + orphans).filter { $0.count > 0 }
  }

  /// Returns how many repairs it made. Each is audited.
  package func repair(by actor: Actor) throws -> Int {
    var count: Int = 0
    for reference in try store.read(ForeignKey.all) where try store.read(reference.countBroken) > 0
    {
      count += try store.writeInBatches { db, limit in
        let rows: Int = try reference.mend(limit: limit, in: db)
        try db.audit.record("verify.repair", on: reference.name, by: actor, after: ["rows": rows])
        return rows
      }
    }
    for invariant in app.features.invariants where invariant.repair != nil {
      try eachBreach(of: invariant) { key, _ in
        if try mend(invariant, for: key, by: actor) { count += 1 }
      }
    }
    return count
  }

  private func mend(_ invariant: Invariant, for key: MemberKey, by actor: Actor) throws -> Bool {
    try app.write(to: store) { scope in
      let db: Transaction = scope.db
      guard
        try db.exists(
          "SELECT 1 FROM pacer_members m WHERE key = \(key) AND \(invariant.breach(db.now))")
      else { return false }
      let outcome: Result<Void, any Error> = try db.isolating {
        try invariant.repair?(scope.members.get(key), scope)
        try db.setAside.release(subject: key)
        try db.audit.record("verify.repair", on: invariant.name, by: actor, about: key)
      }
      guard case .failure(let error) = outcome else { return true }
      db.log.warn("cannot repair", ["check": invariant.name, "error": "\(error)"])
      return false
    }
  }

  private func eachBreach(of invariant: Invariant, _ visit: (MemberKey, MemberID) throws -> Void)
    throws
  {
    try eachSlice { members in
      let found: [(MemberKey, MemberID)] = try store.read {
        try $0.all(
          "SELECT key, id FROM pacer_members m WHERE \(members) AND \(invariant.breach($0.now))")
      }
      for (key, id) in found { try visit(key, id) }
    }
  }

  private func unreadableMembers() throws -> Damage {
    var damage = Damage(
      "unreadable", "members with a zone, role or other value that cannot be read",
      remedy: Self.byHand)
    try eachSlice { members in
      try store.read { db in
        try db.each("SELECT * FROM pacer_members m WHERE \(members)") { row in
          if case .failure = Result(catching: { try Member(row: row) }) {
            damage.add(try row["id"])
          }
        }
      }
    }
    return damage
  }

  private func eachSlice(_ visit: (SQL) throws -> Void) throws {
    var last: Int64 = .min
    while let end: Int64 = try store.read({
      try $0.value(
        """
        SELECT max(key) FROM
          (SELECT key FROM pacer_members WHERE key > \(last) ORDER BY key LIMIT \(Self.slice))
        """)
    }) {
      try visit("m.key > \(last) AND m.key <= \(end)")
      last = end
    }
  }
}

extension Damage {
  private static let examples: Int = 10

  fileprivate mutating func add(_ member: MemberID) {
    count += 1
    if members.count < Self.examples { members.append(member) }
  }
}
