import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// When a member's next plan is due.
struct PlanRhythm {
  /// While the member is away, the date of the refresh that they missed first.
  let refreshOn: CivilDate
  /// Nil while the member is away.
  let refreshAt: Instant?

  init(row: Row) throws {
    refreshOn = try row["refresh_on"]
    refreshAt = try row["refresh_at"]
  }

  /// The first date of the rhythm, from `refreshOn` on, that begins after `time`.
  func firstDate(after time: Instant, in zone: Zone, every days: Int) -> CivilDate {
    let elapsed: Int = max(0, zone.date(at: time).dayNumber - refreshOn.dayNumber)
    var date: CivilDate = refreshOn.adding(days: elapsed / days * days)
    if zone.startOfDay(date) <= time { date = date.adding(days: days) }
    return date
  }
}

extension Plans {
  /// Moves the next refresh to the same date's midnight in the member's zone, as its rules now
  /// stand. If that midnight has passed, the refresh is due now.
  func follow(zoneOf member: Member) throws {
    guard let rhythm = try rhythm(of: member.key), rhythm.refreshAt != nil else { return }
    try db.run(
      """
      UPDATE pacer_plan_rhythms SET refresh_zone = \(member.zone),
        refresh_at = \(max(now, member.zone.startOfDay(rhythm.refreshOn)))
      WHERE member = \(member.key)
      """)
  }

  func followZoneData(for member: Member) throws {
    guard let rhythm = try rhythm(of: member.key), let old = rhythm.refreshAt else { return }
    let new: Instant = member.zone.startOfDay(rhythm.refreshOn)
    if new != old && max(old, new) > now { try follow(zoneOf: member) }
  }

  /// Takes up the rhythm again for a member who was away and has shown a sign of life.
  func resume(for member: Member) throws {
    guard let rhythm = try rhythm(of: member.key), rhythm.refreshAt == nil else { return }
    let date: CivilDate = rhythm.firstDate(
      after: now, in: member.zone, every: settings.plans.refreshDays)
    // A late report may be too old to count as a return.
    guard !isAway(since: now, at: member.zone.startOfDay(date)) else { return }
    try scheduleRefresh(of: member, on: date)
    try scope.record("plan.resumed", about: member.key, ["refreshes_on": date])
  }

  func pause(for member: Member) throws {
    try db.run("UPDATE pacer_plan_rhythms SET refresh_at = NULL WHERE member = \(member.key)")
    try scope.record(
      "plan.paused", about: member.key, ["last_active_at": member.lastActiveAt])
  }

  func isAway(since lastActive: Instant, at time: Instant) -> Bool {
    time >= lastActive + settings.plans.inactiveAfter
  }

  func rhythm(of member: MemberKey) throws -> PlanRhythm? {
    try db.first(
      "SELECT refresh_on, refresh_at FROM pacer_plan_rhythms WHERE member = \(member)",
      as: PlanRhythm.init)
  }

  func scheduleRefresh(of member: Member, on date: CivilDate) throws {
    try db.run(
      """
      INSERT INTO pacer_plan_rhythms (member, refresh_on, refresh_zone, refresh_at)
      VALUES (\(member.key), \(date), \(member.zone), \(member.zone.startOfDay(date)))
      ON CONFLICT DO UPDATE SET refresh_on = excluded.refresh_on,
        refresh_zone = excluded.refresh_zone, refresh_at = excluded.refresh_at
      """)
  }
}
