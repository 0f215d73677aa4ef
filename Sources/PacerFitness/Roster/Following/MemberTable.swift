import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Keeps the members in step with the app's own table of users. Its triggers write to the members
/// inbox, so that a new user is there before the usage that the app reports next.
package struct MemberTable: Operations {
  /// The migration describes each field.
  struct State {
    let edition: String
    let owner: ProcessIdentity
    var shape: String?
    let map: TableMap
    var phase: Reconciliation.Phase?
    var lastKey: SQLValue = .null
  }

  package static let job: JobName = "member-table"

  package let scope: Scope

  /// Nil unless the members follow a table.
  func state() throws -> State? {
    try db.first("SELECT * FROM pacer_member_table WHERE one = 1") { row in
      State(
        edition: try row["edition"], owner: try row["owner"], shape: try row["shape"],
        map: try TableMap(json: row["map"]), phase: try row["phase"], lastKey: try row["last_key"])
    }
  }

  func save(_ state: State) throws {
    try db.run(
      """
      REPLACE INTO pacer_member_table VALUES (1, \(state.edition), \(state.owner), \(state.shape),
        \(state.map.json), \(state.phase), \(state.lastKey))
      """)
  }

  /// The members stay, and so does what was seen of their rows, in case following resumes.
  func stop() throws {
    try TableTriggers(ofRule: nil).install(in: db)
    try db.run("DELETE FROM pacer_member_table WHERE one = 1")
    try db.setAside.release(job: Self.job)
  }

  /// Returns false if the inbox row is not a trigger's.
  func apply(_ asked: MemberActionAsked) throws -> Bool {
    guard let change = TableMap.Change.allCases.first(where: { $0.rawValue.folded == asked.action })
    else { return false }
    let id: String = try asked.entry.required("member")
    // Only the row's last change has its values, and so the time that they count from.
    if change == .changed, try scope.members.find(asked.member) != nil,
      try scope.knownRows.hasChangeWaiting(id, behind: asked.entry.arrival)
    {
      return true
    }
    let isDone: Bool = try following(at: asked.entry.time()) {
      if change == .deleted { try $0.depart(id) } else { try $0.follow(id) }
    }
    if !isDone, change == .deleted { try scope.knownRows.markMissing(id) }
    return true
  }

  /// For a user whom no trigger has told of, and whom a reconciliation has yet to reach.
  func adopt(_ id: MemberID) throws -> Bool {
    try following(at: now) { try $0.follow(id.rawValue) }
      && scope.members.find(id) != nil
  }

  /// Returns false if there is no table to read as things are.
  private func following(at time: Instant, _ work: (RowFollower) throws -> Void) throws -> Bool {
    guard var state = try state() else { return false }
    let follower = RowFollower(
      scope: scope.app.scope(db, asOf: time), map: state.map, isReconciling: state.phase != nil)
    guard case .failure(let error) = try db.isolating({ try work(follower) }) else { return true }
    // A migration has changed the table since. The reconciliation after it makes up for this row.
    guard
      try state.shape == nil
        || TableShape(named: state.map.table, in: db)?.fingerprint != state.shape
    else {
      throw error
    }
    state.shape = nil
    try save(state)
    return false
  }
}

extension Scope {
  package var memberTable: MemberTable { MemberTable(scope: self) }
}
