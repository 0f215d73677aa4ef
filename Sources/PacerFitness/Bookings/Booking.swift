import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package typealias BookingKey = Key<Booking>

/// A member's place in a coach's slot.
package struct Booking: Sendable {
  package enum State: String, Choice, Storable {
    case pending, approved, rejected, cancelled, expired, completed
    case memberNoShow = "member_no_show"
    case coachNoShow = "coach_no_show"

    package static let noun: String = "booking state"

    var givesCallBack: Bool { [.rejected, .cancelled, .expired, .coachNoShow].contains(self) }
  }

  /// One of a call's two sides.
  package enum Side: String, Choice {
    case member, coach

    package static let noun: String = "side"

    package var noShow: State { self == .member ? .memberNoShow : .coachNoShow }
  }

  /// The bookings that take up a place.
  static let isLive: SQL = "state IN ('pending', 'approved')"

  package let key: BookingKey
  let member: MemberKey
  /// Nil once they are purged.
  let coach: MemberKey?
  let memberID: MemberID
  let coachID: MemberID?
  let slot: SlotKey
  let state: State
  let requestedAt: Instant
  let startsAt: Instant
  let endsAt: Instant
  /// Whether its quota period has yet to begin.
  let isAhead: Bool

  init(row: Row) throws {
    key = try row["key"]
    member = try row["member"]
    coach = try row["coach"]
    memberID = try row["member_id"]
    coachID = try row["coach_id"]
    slot = try row["slot"]
    state = try row["current_state"]
    requestedAt = try row["requested_at"]
    startsAt = try row["starts_at"]
    endsAt = try row["ends_at"]
    isAhead = try row["is_ahead"]
  }

  package var summary: BookingSummary {
    BookingSummary(
      id: key, member: memberID, coach: coachID, state: state, startsAt: startsAt, endsAt: endsAt,
      requestedAt: requestedAt)
  }
}

package struct BookingSummary: Record {
  package let id: BookingKey
  package let member: MemberID
  package let coach: MemberID?
  package let state: Booking.State
  package let startsAt: Instant
  let endsAt: Instant
  let requestedAt: Instant
}

struct BookingsReport: Record {
  let upcoming: [BookingSummary]
}

extension FitnessSettings {
  var bookings: BookingSettings { self[BookingSettings.self] }
}

struct BookingSettings: SectionSettings {
  static let section: String = "Bookings"
  let daysAhead: Int
  let reminder: Span
  let requestsPerDay: Int

  init(_ section: SettingsSection) throws {
    daysAhead = try section.value("DaysAhead", default: 28, in: 1...90)
    reminder = try section.value("Reminder", default: .hours(1), in: .minutes(1)...(.days(7)))
    requestsPerDay = try section.value("RequestsPerDay", default: 20, in: 1...1000)
  }
}
