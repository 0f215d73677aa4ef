import PacerSystem
import PacerTime
import Synchronization

/// The browsers that are signed in to the console. A cookie holds only a random value, which is of
/// no use as a bearer token or after signing out. The credential behind it stays in this process,
/// and is checked against the store on every request.
final class ConsoleSessions: Sendable {
  struct Entry: Sendable {
    /// An admin key, or a session's token.
    let credential: Secret
    let csrfToken: Secret = .init(Random.token())
    fileprivate var idle: Stopwatch = .init()
  }

  /// In real time. A key has no idle limit of its own, and a sandbox's clock stands still.
  private static let longestIdle: Span = .hours(8)
  private static let capacity: Int = 1000

  /// Keyed by a digest of the cookie value, so that a look-up's timing reveals nothing of the
  /// value.
  private let entries: Mutex<[[UInt8]: Entry]> = .init([:])

  func add(for credential: Secret) -> (cookieValue: Secret, entry: Entry) {
    let (cookieValue, entry): (Secret, Entry) = (
      Secret(Random.token()), Entry(credential: credential)
    )
    entries.withLock { entries in
      entries = entries.filter { $0.value.idle.elapsed < Self.longestIdle }
      if entries.count >= Self.capacity,
        let idlest = entries.max(by: { $0.value.idle.elapsed < $1.value.idle.elapsed })
      {
        entries[idlest.key] = nil
      }
      entries[Self.digest(cookieValue)] = entry
    }
    return (cookieValue, entry)
  }

  /// Counts as activity.
  func find(_ cookieValue: Secret) -> Entry? {
    let digest: [UInt8] = Self.digest(cookieValue)
    return entries.withLock { entries in
      guard let entry = entries[digest], entry.idle.elapsed < Self.longestIdle else { return nil }
      entries[digest]?.idle = Stopwatch()
      return entry
    }
  }

  func remove(_ cookieValue: Secret) { entries.withLock { $0[Self.digest(cookieValue)] = nil } }

  private static func digest(_ cookieValue: Secret) -> [UInt8] {
    Digest.sha256(cookieValue.revealed.bytes)
  }
}
