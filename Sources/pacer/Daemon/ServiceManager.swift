import PacerSystem
import PacerTime

/// Tells systemd how the daemon is doing. Without `NOTIFY_SOCKET` it does nothing.
struct ServiceManager {
  private let socket: DatagramSocket?
  private let feedInterval: Span?
  private var sinceFeed: Stopwatch = .init()
  private var shownStatus: String?
  private var errorLog: ThrottledLog

  private static let longestStatus: Int = 1000

  init(log: Log) throws {
    errorLog = ThrottledLog(log: log)
    socket = try locating("NOTIFY_SOCKET") {
      try Environment["NOTIFY_SOCKET"].map(DatagramSocket.init(to:))
    }
    let isWatched: Bool =
      socket != nil
      && Environment["WATCHDOG_PID"].map { $0 == String(ProcessIdentity.current.pid) } ?? true
    let microseconds: Int? = try locating("WATCHDOG_USEC") {
      isWatched ? try Environment["WATCHDOG_USEC"].map(Int.init(parsing:)) : nil
    }
    feedInterval = microseconds.flatMap { $0 > 0 ? .milliseconds(max(1, $0 / 2000)) : nil }
    do {
      if feedInterval != nil { try ProgramCode.keepInMemory() }
    } catch {
      log.info("the watchdog may fire if memory runs out", ["error": "\(error)"])
    }
  }

  /// The longest that the loop may sleep.
  var timeToNextFeed: Span? { feedInterval.map { $0 - sinceFeed.elapsed } }

  mutating func ready(status: String) { send(["READY=1"], status: status) }

  mutating func reloading() {
    send(["RELOADING=1", "MONOTONIC_USEC=\(Stopwatch.monotonicMicroseconds)"], status: "Reloading")
  }

  /// Asks for `span`, if that is longer than the unit allows.
  mutating func stopping(status: String, within span: Span = .zero) {
    let microseconds: Int64 = (span + .seconds(10)).milliseconds * 1000
    send(["STOPPING=1", "EXTEND_TIMEOUT_USEC=\(microseconds)"], status: status)
  }

  mutating func show(status: String) {
    if status != shownStatus { send([], status: status) }
  }

  /// Only the loop calls this, so a loop that hangs is restarted.
  mutating func feedWatchdog() {
    guard let timeToNextFeed, timeToNextFeed <= .zero else { return }
    sinceFeed = Stopwatch()
    send(["WATCHDOG=1"], status: nil)
  }

  private mutating func send(_ assignments: [String], status: String?) {
    shownStatus = status ?? shownStatus
    // A line break in a status would start an assignment of its own.
    let line: String? = status.map { "STATUS=" + $0.printable.prefix(Self.longestStatus) }
    do {
      try socket?.send((assignments + [line].compactMap { $0 }).joined(separator: "\n").bytes)
    } catch {
      errorLog.report(error, of: "systemd")
    }
  }
}
