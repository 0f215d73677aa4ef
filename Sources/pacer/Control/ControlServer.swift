import PacerEngine
import PacerHTTP
import PacerSystem
import PacerTime
import Synchronization

/// Takes requests on the daemon's control sockets, each on a thread of its own.
final class ControlServer {
  /// What the threads share with the daemon's.
  final class Desk: Sendable {
    let current: CurrentProduct
    let link: DaemonLink
    /// The daemon's own.
    let arguments: Arguments
    let shutdown: Mutex<Shutdown?> = Mutex(nil)
    /// Those who are waiting for the verdict on a reload.
    let reloads: Mailbox<Mailbox<Result<String, Failure>>> = Mailbox()
    fileprivate let inFlight: Atomic<Int> = Atomic(0)

    init(current: CurrentProduct, link: DaemonLink, arguments: Arguments) {
      (self.current, self.link, self.arguments) = (current, link, arguments)
    }
  }

  let desk: Desk
  private let log: Log
  private let sockets: [ControlSocket]
  private var listeners: [String: Listener] = [:]

  private static let mostAtOnce: Int = 64
  private static let patience: Span = .seconds(10)

  init(_ desk: Desk, log: Log) {
    (self.desk, self.log) = (desk, log)
    sockets = [ControlSocket(beside: desk.current.get().configuration.location), .ofService]
      .compactMap { $0 }
  }

  var inFlight: Int { desk.inFlight.load(ordering: .acquiring) }
  var wakeups: [Descriptor] { listeners.values.map(\.socket) }

  /// Takes each socket that is free. Another daemon on the store may have one, and give it up.
  func listen() throws {
    for socket in sockets where listeners[socket.path] == nil || !Files.exists(socket.path) {
      do {
        listeners[socket.path] = try socket.listen()
      } catch is Listener.AddressInUse {
        listeners[socket.path] = nil
      }
    }
  }

  func admitWaiting() throws {
    for listener in listeners.values {
      while let (socket, _) = try listener.accept() {
        let connection = ControlConnection(socket: socket)
        try Thread.detach { [desk, log] in
          let count: Int = desk.inFlight.add(1, ordering: .acquiringAndReleasing).newValue
          do {
            try Self.serve(connection, isCrowded: count > Self.mostAtOnce, at: desk)
          } catch {
            log.warn("a command got no answer", ["error": "\(error)"])
          }
          desk.inFlight.subtract(1, ordering: .releasing)
          desk.link.wakeup.wake()
        }
      }
    }
  }

  /// Takes no more requests. Those under way follow `shutdown`.
  func stop(_ shutdown: Shutdown) throws {
    desk.shutdown.withLock { $0 = shutdown }
    defer { listeners = [:] }
    for path in listeners.keys { try Files.remove(path) }
  }

  private static func serve(_ connection: ControlConnection, isCrowded: Bool, at desk: Desk) throws
  {
    guard waitUntilReadable([connection.socket], milliseconds: patience.milliseconds),
      case (.request, let bytes)? = try connection.receive()
    else { return }
    do {
      let request = try ControlRequest(json: JSON(bytes: bytes))
      guard request.command != ReloadCommand.name else {
        let verdict: Mailbox<Result<String, Failure>> = Mailbox()
        desk.reloads.post(verdict)
        desk.link.wakeup.wake()
        let words: String = try verdict.take()?.get() ?? ""
        let answer: JSON = ["reloaded": true, "status": words]
        let isJSON: Bool = request.options[Option.json.name] != nil
        try connection.send(.output, ((isJSON ? answer.text : "Reloaded. \(words).") + "\n").bytes)
        return try connection.send(.exit, [0])
      }
      guard !isCrowded else {
        throw Failure.work(
          "the daemon has \(mostAtOnce) commands under way", remedy: "Wait, or add tasks instead.")
      }
      try Delegation(request, at: desk).perform(for: connection)
    } catch {
      try connection.send(.errors, "pacer: \(error)\n".bytes)
      try connection.send(.exit, [UInt8(Program.ExitStatus(for: error).rawValue)])
    }
  }
}
