import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// Brings one member into line with their row as it is now, without mail. It is safe to repeat.
struct RowFollower: Operations {
  let scope: Scope
  let map: TableMap
  /// A reconciliation alone decides about rows that went without a trigger's word.
  let isReconciling: Bool

  private static let actor: Actor = "app"

  private var rows: KnownRows { scope.knownRows }

  /// Returns whether that changed the member.
  @discardableResult
  func follow(_ id: String, withCoach: Bool = true) throws -> Bool {
    guard let row = try UserRow(id, of: map, in: scope) else { return false }
    var old: KnownRows.Record? = try rows.get(id)
    if old?.isMissing == true, try scope.members.find(MemberID(rawValue: id))?.status != .deleted {
      try depart(id)
      old = try rows.get(id)
    }
    let before: SeenValues = old?.seen ?? SeenValues()
    if let old, !old.isMissing, before == SeenValues(allOf: row) {
      try rows.save(old, of: id, replacing: old, fault: nil)
      return false
    }
    var edit = RowEdit(row, by: self, withCoach: withCoach)
    var isChanged: Bool = false
    let outcome: Result<Void, any Error> = try db.isolating {
      let member: MemberID = try Self.memberID(id)
      switch try standing(of: member, with: row) {
      case .new: isChanged = try edit.create(member)
      case .known(let known): isChanged = try edit.update(known, since: before)
      case .deleted: break
      }
    }
    if case .failure(let error) = outcome { (edit.seen, edit.faults) = (before, ["\(error)"]) }
    try rows.save(
      .init(key: old?.key, seen: edit.seen, waitsFor: edit.waitsFor), of: id, replacing: old,
      fault: edit.faults.isEmpty ? nil : reason(edit.faults.joined(separator: " "), of: id))
    if isChanged { try rows.wake(waitingFor: id) }
    return isChanged
  }

  /// For a row that was deleted. If one has its id again, that may be someone else: SQLite gives a
  /// table's highest id out again.
  func depart(_ id: String) throws {
    let member: Member? = try scope.members.find(MemberID(rawValue: id))
    let old: KnownRows.Record? = try rows.get(id)
    if let member, member.status != .deleted {
      let row: UserRow? = try UserRow(id, of: map, in: scope)
      if let row, try isSamePerson(row, member, seen: old?.seen) { return }
      guard member.role != .admin else {
        return try rows.save(
          .init(key: old?.key, seen: old?.seen ?? SeenValues()), of: id, replacing: old,
          fault: reason("the row is gone, but \(Authority.aboveCaller)", of: id))
      }
      // It counts from now, so that an outage does not cut the grace period short.
      try scope.present.privacy.requestDeletion(member.key, by: Self.actor)
      try rows.noteDeparture(of: member.key, wasCause: true)
    } else if let key = try member?.key ?? scope.privacy.purgedKey(of: MemberID(rawValue: id)) {
      try rows.noteDeparture(of: key, wasCause: false)
    }
    try rows.remove(id)
    try rows.wake(waitingFor: id)
  }

  /// Takes an address from a member whose own row no longer gives it, as in a swap. Their change
  /// may be further on in the inbox, or have fired no trigger.
  func free(_ address: String, for id: MemberID) throws {
    guard let holder = try scope.members.owner(of: address).map(scope.members.get), holder.id != id,
      holder.role != .admin, let record = try rows.get(holder.id.rawValue)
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
      guard let purged = try scope.privacy.purgedKey(of: id), try rows.departure(of: purged) == nil
      else {
        return .new
      }
      throw Failure.input(
        "the member with this id was purged, so the row makes none",
        remedy: "If it is theirs, delete it. If it is someone new's, add them through the inbox.")
    }
    guard member.status == .deleted else { return .known(member) }
    guard let wasCause = try rows.departure(of: member.key) else { return .deleted }
    let isBack: Bool =
      try wasCause && scope.privacy.status(of: member.key).state == .pending
      && isSamePerson(row, member)
    guard isBack else {
      try scope.members.retireID(of: member)
      return .new
    }
    try scope.present.privacy.undoDeletion(of: member.key, by: Self.actor, needsAddress: false)
    return .known(try scope.members.get(member.key))
  }

  /// By the address that the member has, or the one that their row had. With none on either side
  /// there is no telling, and only a member who is not yet deleted keeps the row.
  private func isSamePerson(_ row: UserRow, _ member: Member, seen: SeenValues? = nil) throws
    -> Bool
  {
    let addresses: [String] = try row.addresses(in: scope)
    guard let own = member.firstAddress else { return seen != nil && addresses.isEmpty }
    let first: UserRow.Value? = [MemberField.email, .phone].lazy.compactMap(row.value).first
    return addresses.contains(own) || first.map { seen?.hasApplied($0) == true } == true
  }

  private func reason(_ fault: String, of id: String) -> String {
    "\(map.table):\(id.clipped(to: 80)): \(fault)"
  }

  private static func memberID(_ text: String) throws -> MemberID {
    let id = try MemberID(parsing: text)
    guard id.rawValue == text else {
      throw Failure.input("the key starts or ends with a space", remedy: "Take that out.")
    }
    return id
  }
}
