import PacerSystem

/// What stands in the daemon's way. Changes are logged, and the worst is its status line.
struct Condition {
  /// Why the last reload was refused.
  var refusedReload: String?
  private var hold: String?
  private var fault: String?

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

  /// A hold keeps its first wording, since the time in it changes with every look.
  mutating func note(hold failure: Failure?) {
    guard (failure == nil) != (hold == nil) else { return }
    hold = failure?.description
    if let hold { Log.error(hold) } else { Log.info("the hold is over, and work carries on") }
  }

  mutating func note(fault error: (any Error)?) {
    if fault != nil && error == nil { Log.info("recovered") }
    fault = error.map { "\($0)" }
  }
}
