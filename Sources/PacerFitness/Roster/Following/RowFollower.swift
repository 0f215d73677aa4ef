import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// Brings one member into line with their row as it is now, without mail. It is safe to repeat.
struct RowFollower: Operations {
  private struct Record: Decodable {
    let key: Int64
    let seen: [UInt8]?
    let isMissing: Bool
  }

  let scope: Scope
  let map: TableMap
  /// A reconciliation alone decides about rows that went without a trigger's word.
  let isReconciling: Bool

  private static let source: String = "pacer_member_rows"
  private static let actor: Actor = "app"

  /// Returns whether that changed the member.
  @discardableResult
  func follow(_ id: String, withCoach: Bool = true) throws -> Bool {
    guard let row = try UserRow(id, of: map, in: scope) else { return false }
    let record: Record? = try record(of: id)
    let before = try SeenValues(sqlValue: record?.seen.sqlValue ?? .null)
    var edit = RowEdit(row, by: self, withCoach: withCoach)
    let outcome: Result<Bool, any Error> = try db.isolating {
      let member: MemberID = try Self.memberID(id)
      switch try standing(of: member, with: row) {
      case .new: return try edit.create(member)
      case .known(let known): return try edit.update(known, since: before)
      case .deleted: return false
      }
    }
    if case .failure(let error) = outcome { (edit.seen, edit.faults) = (before, ["\(error)"]) }
    var key: Int64? = record?.key
    if record == nil || record?.isMissing == true || edit.seen != before {
      key = try db.value(
        """
        INSERT INTO pacer_member_rows (id, seen) VALUES (\(id), \(edit.seen))
        ON CONFLICT DO UPDATE SET seen = excluded.seen, is_missing = 0 RETURNING key
        """)
    }
    try report(edit.faults, of: id, under: key)
    if case .success(let isChanged) = outcome { return isChanged }
    return false
  }

  /// For a row that was deleted. If it is back, it is the same person's only with the same address:
  /// SQLite gives a table's highest id out again.
  func depart(_ id: String) throws {
    let row: UserRow? = try UserRow(id, of: map, in: scope)
    let member: Member? = try scope.members.find(MemberID(rawValue: id))
    if let row, let member, member.status != .deleted, try isSamePerson(row, member) { return }
    let record: Record? = try record(of: id)
    if let member, member.role == .admin, member.status != .deleted {
      let fault: String = "the row is gone, but \(Authority.aboveCaller)"
      try db.run("UPDATE pacer_member_rows SET is_missing = 0 WHERE id = \(id)")
      return try report([fault], of: id, under: record?.key)
    }
    if let key = try member?.key ?? scope.privacy.purgedKey(of: MemberID(rawValue: id)) {
      let isCause: Bool = member != nil && member?.status != .deleted
      // It counts from now, so that an outage does not cut the grace period short.
      if isCause { try scope.present.privacy.requestDeletion(key, by: Self.actor) }
      try db.run(
        """
        INSERT INTO pacer_departures VALUES (\(key), \(isCause))
        ON CONFLICT DO UPDATE SET was_cause = was_cause OR excluded.was_cause
        """)
    }
    try report([], of: id, under: record?.key)
    try db.run("DELETE FROM pacer_member_rows WHERE id = \(id)")
  }

  /// Takes an address from a member whose own row no longer gives it, as in a swap. Their change
  /// may be further on in the inbox, or have fired no trigger.
  func free(_ address: String, for id: MemberID) throws {
    guard let holder = try scope.members.owner(of: address).map(scope.members.get), holder.id != id,
      holder.role != .admin, let record = try record(of: holder.id.rawValue)
    else { return }
    guard let row = try UserRow(holder.id.rawValue, of: map, in: scope) else {
      if !isReconciling, !record.isMissing { try depart(holder.id.rawValue) }
      return
    }
    guard try !row.addresses(in: scope).contains(address) else { return }
    try scope.members.release(address, of: holder)
  }

  private enum Standing {
    case new, deleted
    case known(Member)
  }

  /// Someone who was deleted in Pacer stays so, for as long as their row does.
  private func standing(of id: MemberID, with row: UserRow) throws -> Standing {
    guard let member = try scope.members.find(id) else {
      guard let purged = try scope.privacy.purgedKey(of: id), try departure(of: purged) == nil
      else {
        return .new
      }
      throw Failure.input(
        "the member with this id was purged, so the row makes none", remedy: "Delete the row.")
    }
    guard member.status == .deleted else { return .known(member) }
    guard let wasCause = try departure(of: member.key) else { return .deleted }
    let isBack: Bool =
      try wasCause && scope.privacy.status(of: member.key).state == .pending
      && isSamePerson(row, member)
    guard isBack else {
      try scope.members.retireID(of: member)
      return .new
    }
    try scope.present.privacy.undoDeletion(of: member.key, by: Self.actor, needsAddress: false)
    try db.run("DELETE FROM pacer_departures WHERE member = \(member.key)")
    return .known(try scope.members.get(member.key))
  }

  /// Whether the row's going was why the member was deleted. Nil if it has not gone.
  private func departure(of member: MemberKey) throws -> Bool? {
    try db.value("SELECT was_cause FROM pacer_departures WHERE member = \(member)")
  }

  private func isSamePerson(_ row: UserRow, _ member: Member) throws -> Bool {
    try member.firstAddress.map(row.addresses(in: scope).contains) ?? false
  }

  private func record(of id: String) throws -> Record? {
    try db.record("SELECT key, seen, is_missing FROM pacer_member_rows WHERE id = \(id)")
  }

  private func report(_ faults: [String], of id: String, under key: Int64?) throws {
    guard let key else { return }
    guard !faults.isEmpty else { return try db.setAside.forget(key, of: Self.source) }
    try db.setAside.mark(
      key, of: Self.source, job: MemberTable.job,
      subject: scope.members.find(MemberID(rawValue: id))?.key,
      reason: "\(map.table):\(id.clipped(to: 80)): \(faults.joined(separator: " "))")
  }

  private static func memberID(_ text: String) throws -> MemberID {
    let id = try MemberID(parsing: text)
    guard id.rawValue == text else {
      throw Failure.input("the key starts or ends with a space", remedy: "Take that out.")
    }
    return id
  }
}
