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

    var isLive: Bool { self == .pending || self == .approved }
    var isNoShow: Bool { self == .memberNoShow || self == .coachNoShow }
    var givesCallBack: Bool { [.rejected, .cancelled, .expired, .coachNoShow].contains(self) }
  }

  /// One of a call's two sides.
  package enum Side: String, Choice {
    case member, coach

    package static let noun: String = "side"

    package var noShow: State { self == .member ? .memberNoShow : .coachNoShow }
  }

  /// Who or what brought a change about.
  enum Cause: String, Choice {
    case member, coach
    /// A key or an admin.
    case staff
    case downgrade
    /// Of either side's account.
    case deletion
    /// A deadline passed.
    case time

    static let noun: String = "cause"
  }

  /// The bookings that take up a place.
  static let isLive: SQL = "state IN ('pending', 'approved')"
  static let lacksCompletion: SQL = "state = 'approved' AND completes_at IS NULL"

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
  /// Whether it is completed only because nobody said otherwise.
  let isAssumed: Bool
  /// Only an approved call has these two.
  let link: JoinLink?
  let completesAt: Instant?

  var time: Range<Instant> { startsAt..<max(startsAt, endsAt) }
  var minutes: Int { (endsAt - startsAt).wholeMinutes }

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
    let due: Instant? = try row["completes_at"]
    isAssumed = try row["is_assumed"] || state == .completed && due != nil
    link = state == .approved ? try row["link"] : nil
    completesAt = state == .approved ? due : nil
  }

  package var summary: BookingSummary {
    BookingSummary(
      id: key, member: memberID, coach: coachID, state: state, startsAt: startsAt, endsAt: endsAt,
      requestedAt: requestedAt, link: link, completesAt: completesAt,
      completedAutomatically: isAssumed)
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
  let link: JoinLink?
  let completesAt: Instant?
  let completedAutomatically: Bool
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
  /// How long after its end an approved call completes by itself.
  let closeAfter: Span
  /// Of single slots, and of stretches of time off.
  let mostDates: Int
  let furthestDate: Span
  let longestLink: Int

  init(_ section: SettingsSection) throws {
    daysAhead = try section.value("DaysAhead", default: 28, in: 1...90)
    reminder = try section.value("Reminder", default: .hours(1), in: .minutes(1)...(.days(7)))
    requestsPerDay = try section.value("RequestsPerDay", default: 20, in: 1...1000)
    closeAfter = try section.value("CloseAfter", default: .days(1), in: .minutes(1)...(.days(30)))
    mostDates = try section.value("MostDates", default: 100, in: 1...500)
    furthestDate = try section.value(
      "FurthestDate", default: .days(366), in: .days(1)...(.days(3660)))
    longestLink = try section.value("LongestLink", default: 500, in: 30...2000)
  }
}
