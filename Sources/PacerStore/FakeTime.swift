import PacerSystem
import PacerTime

extension Store {
  /// Sets a sandbox's clock for every process. It then stands still until it is moved again.
  package func moveClock(to time: Instant) throws {
    guard try read({ try $0.get(.fakeNow) }) != time else { return }
    try write { db in
      guard try db.get(.isSandbox) == true else {
        throw Failure.input(
          "\(location.path) is a live store, and only a sandbox has a fake clock",
          remedy: "Leave out --now, or make a sandbox with 'pacer init --sandbox --db NEW'.")
      }
      if let current = try db.get(.fakeNow), time < current {
        throw Failure.input(
          "the sandbox clock stands at \(current) and cannot go back to \(time)",
          remedy: "Give a later time, or start a new sandbox.")
      }
      try db.set(.fakeNow, to: time)
    }
  }
}
