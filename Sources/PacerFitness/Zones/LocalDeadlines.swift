import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Deadlines that stand for a local time, and so move when a country changes its clocks' rules.
package struct LocalDeadlines: Feature {
  let scope: Scope

  /// Every feature that stores a local time as an instant has a line here. Each must be safe to
  /// repeat, and leave alone a deadline that has passed under both the old rules and the new.
  private func move(for member: Member) throws {
    try scope.subscriptions.followZoneData(for: member)
    try scope.slots.refill(for: member)
    try scope.quotas.followZoneData(for: member)
    try scope.plans.followZoneData(for: member)
    try scope.habits.follow(zoneOf: member)
  }

  /// Moves one row's deadline, though not into the past.
  func move(_ item: Int64, in deadlines: DeadlineColumn, from old: Instant, to new: Instant) throws
  {
    guard new != old, max(old, new) > now else { return }
    try db.run(
      "UPDATE \(deadlines.table) SET \(deadlines.column) = \(max(now, new)) WHERE rowid = \(item)")
  }

  /// One batch of a `ZoneShift`.
  package func move(after cursor: MemberKey, limit: Int) throws -> [MemberKey] {
    let members: [MemberKey] = try db.all(
      "SELECT key FROM pacer_members WHERE key > \(cursor) ORDER BY key LIMIT \(limit)")
    for key in members {
      if case .failure(let error) = try db.isolating({ try move(for: scope.members.get(key)) }) {
        Log.error("local deadlines stay as they were", ["member_key": key, "error": "\(error)"])
      }
    }
    return members
  }
}

extension Scope {
  package var localDeadlines: LocalDeadlines { LocalDeadlines(scope: self) }
}

extension Quotas {
  /// The period ends on the same date, in the zone that it was computed in.
  fileprivate func followZoneData(for member: Member) throws {
    let local: (Instant, Zone)? = try db.first(
      """
      SELECT ends_at, ends_zone FROM pacer_quotas
      WHERE member = \(member.key) AND ends_zone IS NOT NULL
      """)
    guard let (old, zone) = local else { return }
    // The old end was a midnight, so under the new rules the nearest midnight is of its date.
    let new: Instant = zone.startOfDay(zone.date(at: old + .hours(12)))
    guard new != old, max(old, new) > now else { return }
    try db.run("UPDATE pacer_quotas SET ends_at = \(max(now, new)) WHERE member = \(member.key)")
    try countBookedCalls(of: member.key.rawValue...member.key.rawValue)
  }
}

extension Plans {
  fileprivate func followZoneData(for member: Member) throws {
    guard let rhythm = try rhythm(of: member.key), let old = rhythm.refreshAt else { return }
    let new: Instant = member.zone.startOfDay(rhythm.refreshOn)
    if new != old && max(old, new) > now { try follow(zoneOf: member) }
  }
}
