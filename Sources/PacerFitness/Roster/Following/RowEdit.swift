import PacerDelivery
import PacerMembers
import PacerStore
import PacerSystem

/// What is new in one row, saved to its member. A value that cannot be is left out, with its fault.
struct RowEdit {
  var seen: SeenValues = .init()
  var faults: [String] = []
  /// A member on whom one of the faults hangs.
  private(set) var waitsFor: MemberID?
  private var fields: MemberFields = .init()
  private let row: UserRow
  private let follower: RowFollower
  /// Whether to look for the row of a coach who is not yet a member. Coaches may coach each other.
  private let withCoach: Bool

  private var scope: Scope { follower.scope }

  init(_ row: UserRow, by follower: RowFollower, withCoach: Bool) {
    self.row = row
    self.follower = follower
    self.withCoach = withCoach
  }

  mutating func create(_ id: MemberID) throws -> Bool {
    _ = try collect(for: id, nil, since: SeenValues())
    try scope.members.warn(scope.members.create(fields, needsAddress: false), of: fields)
    return true
  }

  /// Returns whether that changed the member.
  mutating func update(_ member: Member, since before: SeenValues) throws -> Bool {
    guard try collect(for: member.id, member, since: before) else { return false }
    let scope: Scope = try scope.app.scope(scope.db, changing: member, asOf: scope.now)
    guard try scope.members.isChanged(scope.settled(member.key), by: fields) else { return false }
    try Authority.service.require(.alter, on: member.key, in: scope)
    let changed: Member = try scope.members.update(
      member.key, with: fields, notifying: false, needsAddress: false)
    try scope.members.warn(changed, of: fields)
    return true
  }

  /// Returns whether anything is new.
  private mutating func collect(for id: MemberID, _ member: Member?, since before: SeenValues)
    throws
    -> Bool
  {
    fields.id = id
    fields.isImported = follower.isReconciling
    var isNew: Bool = false
    // A local phone number takes its country from the zone, so it comes last.
    for value in row.values.filter({ $0.field != .phone })
      + row.values.filter({ $0.field == .phone })
    {
      guard !value.text.isEmpty else {
        if before.had(value.field), value.field.isClearable { try fields.clear(value.field) }
        isNew = isNew || before.had(value.field)
        continue
      }
      let isApplied: Bool = before.hasApplied(value)
      let isRead: Bool = try !isApplied && read(value, for: member)
      seen.note(value, isApplied: isApplied || isRead)
      isNew = isNew || isRead
    }
    return isNew
  }

  private mutating func read(_ value: UserRow.Value, for member: Member?) throws -> Bool {
    var trial: MemberFields = fields
    do {
      try row.read(value, into: &trial, in: scope)
      try check(value.field, of: trial, for: member)
    } catch  where !error.isOfTheMachine {
      waitsFor = try waitsFor ?? obstacle(to: value.field, of: trial)
      let text: String = "\(value.field.name): \(error)"
      faults.append(".?".contains(text.last ?? ".") ? text : text + ".")
      return false
    }
    fields = trial
    return true
  }

  private func obstacle(to field: MemberField, of fields: MemberFields) throws -> MemberID? {
    guard let address = fields.address(as: field) else {
      return field == .coach ? fields.coach : nil
    }
    return try scope.members.owner(of: address).map { try scope.members.get($0).id }
  }

  private func check(_ field: MemberField, of fields: MemberFields, for member: Member?) throws {
    let address: String? = fields.address(as: field)
    if let address, let id = fields.id {
      try follower.free(address, for: id)
      try scope.roster.requireFree(address, as: field, for: member?.key)
    } else if field == .role, fields.role != member?.role {
      try Authority.service.requireToGrant(fields.role)
    } else if field == .coach, let coach = fields.coach {
      if withCoach, coach != fields.id, try scope.members.find(coach)?.role ?? .member == .member {
        try follower.follow(coach.rawValue, withCoach: false)
      }
      _ = try scope.members.coachKey(coach)
    }
  }
}

extension MemberFields {
  fileprivate func address(as field: MemberField) -> String? {
    field == .email ? email?.description : field == .phone ? phone?.description : nil
  }
}
