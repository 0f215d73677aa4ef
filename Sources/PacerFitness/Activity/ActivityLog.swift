import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// What a member logs. Each has its own reminder and its own streak.
package enum Habit: String, Choice, Storable {
  case workout, meal

  package static let noun: String = "habit"
}

/// What members did and when, as the app reports it: perhaps twice, and perhaps days late.
struct ActivityLog: Operations {
  let scope: Scope

  static let maximumIDLength: Int = 128

  /// False if a report with this id came before.
  func record(_ kind: Habit, by member: Member, at time: Instant, id: String, meal: Meal?)
    throws -> Bool
  {
    guard (1...Self.maximumIDLength).contains(id.utf8.count) else {
      throw Refusal(
        .invalid, "invalid_id",
        "a \(kind.rawValue) needs an id of 1 to \(Self.maximumIDLength) bytes")
    }
    guard time <= now + settings[ActivitySettings.self].clockTolerance else {
      throw Refusal(.invalid, "time_in_future", "the \(kind.rawValue) at \(time) is yet to happen")
    }
    let key = PackedText(id)
    let own: SQL = "pacer_activity_log WHERE member = \(member.key) AND kind = \(kind)"
    for form in key.forms where try db.exists("SELECT 1 FROM \(own) AND id = \(form)") {
      return false
    }
    try db.run(
      """
      INSERT INTO pacer_activity_log (member, kind, id, at, data)
      VALUES (\(member.key), \(kind), \(key), \(time), \(meal))
      """)
    try scope.members.noteActivity(of: member, at: min(time, now))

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

extension Zone {
  /// The first instant that is no longer on `date`.
  func endOfDay(_ date: CivilDate) -> Instant { startOfDay(date.adding(days: 1)) }
}
