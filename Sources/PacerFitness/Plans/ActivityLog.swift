import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// What members did and when, as the app reports it: perhaps twice, and perhaps days late.
struct ActivityLog: Feature {
  let scope: Scope

  static let maximumIDLength: Int = 128

  /// False if a report with this id came before.
  func record(_ kind: Habit, by member: Member, at time: Instant, id: String, data: JSON = .null)
    throws -> Bool
  {
    guard (1...Self.maximumIDLength).contains(id.utf8.count) else {
      throw Refusal(
        .invalid, "invalid_id",
        "a \(kind.rawValue) needs an id of 1 to \(Self.maximumIDLength) bytes")
    }
    guard time <= now + settings.plans.clockTolerance else {
      throw Refusal(.invalid, "time_in_future", "the \(kind.rawValue) at \(time) is yet to happen")
    }
    let added: Int = try db.run(
      """
      INSERT INTO pacer_activity_log (member, kind, id, at, data)
      VALUES (\(member.key), \(kind), \(id), \(time), \(data)) ON CONFLICT DO NOTHING
      """)
    guard added > 0 else { return false }
    try scope.members.noteActivity(of: member, at: min(time, now))
    try scope.habits.note(kind, by: member, at: time)
    return true
  }

  func count(_ kind: Habit, by member: MemberKey, from start: Instant, before end: Instant) throws
    -> Int
  {
    try db.count(
      """
      SELECT count(*) FROM pacer_activity_log
      WHERE member = \(member) AND kind = \(kind) AND at >= \(start) AND at < \(end)
      """)
  }
}

extension Scope {
  var activityLog: ActivityLog { ActivityLog(scope: self) }
}
