import PacerSystem
import PacerTime
import Synchronization

/// The browsers that are signed in to the console. A cookie holds only a random ticket, so it is of
/// no use as a bearer token and is dead after signing out. The credential behind it stays in this
/// process, and is checked against the store on every request.
final class Seats: Sendable {
  struct Seat: Sendable {
    /// An admin key, or a session's token.
    let credential: Secret
    let csrfToken: Secret = Secret(Random.token())
    fileprivate var idle: Stopwatch = Stopwatch()
  }

  static let shared: Seats = Seats()

  /// In real time. A key has no idle limit of its own, and a sandbox's clock stands still.
  private static let longestIdle: Span = .hours(8)
  private static let capacity: Int = 1000

  /// By the digest of their tickets, so that the time of a look-up tells nothing.
  private let seats: Mutex<[[UInt8]: Seat]> = Mutex([:])

  func add(for credential: Secret) -> (ticket: Secret, seat: Seat) {
    let (ticket, seat): (Secret, Seat) = (Secret(Random.token()), Seat(credential: credential))
    seats.withLock { seats in
      seats = seats.filter { $0.value.idle.elapsed < Self.longestIdle }
      if seats.count >= Self.capacity,
        let idlest = seats.max(by: { $0.value.idle.elapsed < $1.value.idle.elapsed })
      {
        seats[idlest.key] = nil
      }
      seats[Self.digest(ticket)] = seat
    }
    return (ticket, seat)
  }

  /// Counts as activity.
  func find(_ ticket: Secret) -> Seat? {
    let digest: [UInt8] = Self.digest(ticket)
    return seats.withLock { seats in
      guard let seat = seats[digest], seat.idle.elapsed < Self.longestIdle else { return nil }
      seats[digest]?.idle = Stopwatch()
      return seat
    }
  }

  func remove(_ ticket: Secret) { seats.withLock { $0[Self.digest(ticket)] = nil } }

  private static func digest(_ ticket: Secret) -> [UInt8] { Digest.sha256(ticket.revealed.bytes) }
}
