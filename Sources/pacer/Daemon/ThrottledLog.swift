import PacerSystem
import PacerTime

/// Logs a fault when it begins and once a minute while it lasts, though it is retried each second.
struct ThrottledLog {
  private let log: Log
  private var lastLogged: [String: Stopwatch] = [:]

  private static let quietPeriod: Span = .minutes(1)

  init(log: Log) { self.log = log }

  mutating func report(_ error: any Error, of source: String) {
    lastLogged = lastLogged.filter { $0.value.elapsed < Self.quietPeriod }
    let fault: String = "\(source): \(error)"
    guard lastLogged[fault] == nil else { return }
    lastLogged[fault] = Stopwatch()
    log.error("will try again", ["work": source, "error": "\(error)"])
  }
}
