import PacerSystem
import PacerTime
import Synchronization

/// The connections that a backlog of `URL=` runs passes on from one to the next.
///
/// A request that meets a closing connection fails, since it must not go twice. So none is used
/// after a server's usual keep-alive time, nor until it has stayed open for a while: some servers
/// close after every answer without saying so.
final class KeptConnections: Sendable {
  /// Unchecked because only one thread at a time has the client.
  private struct Idle: @unchecked Sendable {
    let client: HTTPClient
    let job: JobName
    let since: Stopwatch = .init()
  }

  private let idle: Mutex<[Idle]> = .init([])

  private static let probation: Span = .milliseconds(100)
  private static let longestIdle: Span = .milliseconds(900)
  private static let most: Int = 32

  func send(_ call: HTTPCall, for job: JobName) throws -> HTTPReply {
    let kept: Idle? = idle.withLock { all in
      all.lastIndex { $0.job == job && Self.isReady($0) }.map { all.remove(at: $0) }
    }
    let client: HTTPClient = try kept?.client ?? HTTPClient()
    let reply: HTTPReply = try client.send(call).get()
    let spare = Idle(client: client, job: job)
    idle.withLock { all in
      // One that has proved itself is kept even if those on probation have taken all the room.
      if all.count < Self.most || client.hasReusedConnection { all.append(spare) }
    }
    return reply
  }

  func closeIdle() { idle.withLock { $0.removeAll { $0.since.elapsed >= Self.longestIdle } } }

  private static func isReady(_ idle: Idle) -> Bool {
    ((idle.client.hasReusedConnection ? .zero : probation)..<longestIdle).contains(
      idle.since.elapsed)
  }
}
