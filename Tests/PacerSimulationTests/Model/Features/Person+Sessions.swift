import PacerMembers
import PacerTime

/// A session is no more than its deadline: the end of its idle time, and then its forgetting.
extension Person {
  private static let idleLimit: Span = .minutes(30)

  mutating func openSession(_ id: Int, at now: Instant) {
    due[.sessionEnd(id)] = now + Self.idleLimit
  }

  /// It stops working on time, job or no job.
  mutating func useSession(_ id: Int, at now: Instant) throws {
    guard let end = due[.sessionEnd(id)] else {
      throw Refused(due[.sessionForgotten(id)] == nil ? "token_unknown" : "session_expired")
    }
    guard end > now else { throw Refused("session_expired") }
    // The idle time is kept to the second.
    if now + Self.idleLimit >= end + .seconds(1) { openSession(id, at: now) }
  }

  mutating func signOut(_ id: Int, at now: Instant) throws {
    guard due[.sessionEnd(id)] ?? .earliest > now else { throw Refused("session_not_found") }
    due[.sessionEnd(id)] = nil
  }

  mutating func endSession(_ id: Int, at time: Instant) {
    due[.sessionForgotten(id)] = time + .days(30)
    emit("session.expired", id, at: time)
  }
}
