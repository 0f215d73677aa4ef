import PacerAPI
import PacerSystem

/// What stands in the daemon's way. Changes are logged, and the worst is its status line.
struct Health {
  let log: Log
  /// Why the last reload was refused.
  var refusedReload: String?
  private var hold: String?
  private var fault: String?

  init(log: Log) { self.log = log }

  /// For anyone who asks whether the daemon is ready, so without paths or causes.
  var stall: String? {
    hold != nil ? "the clock is on hold" : fault != nil ? "work is failing; see the log" : nil
  }

  /// `lack` is a file or a key that it works without.
  func status(lacking lack: Failure?) -> String {
    if let hold { return "On hold: \(hold)" }
    if let fault { return "Retrying: \(fault)" }
    if let refusedReload { return "Running on the old configuration: \(refusedReload)" }
    return lack.map { "Running in part: \($0)" } ?? "Running"
  }

  /// Only the start and end of a hold are noted. Its message includes the time, and so would differ
  /// at every check.
  mutating func note(hold failure: Failure?) {
    guard (failure == nil) != (hold == nil) else { return }
    hold = failure?.description
    if let hold { log.error(hold) } else { log.info("the hold is over, and work carries on") }
  }

  mutating func note(fault error: (any Error)?) {
    if fault != nil && error == nil { log.info("recovered") }
    fault = error.map { "\($0)" }
  }
}

extension Failure {
  static let apiAddressTaken: Failure = .work(
    "The daemon has no API, since another program is listening on \(APISettings.usualAddress)",
    remedy: "Stop that program, or set Listen= under [API] and restart the daemon.")
}
