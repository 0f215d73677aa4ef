import PacerSystem
import PacerTime

extension Store {
  /// The end of the year 8999. Time arithmetic stops at the year 9999, so with a clock near there,
  /// work that is put off would be due again at once.
  static let lastFakeTime: Instant = .init(milliseconds: 221_845_391_999_999)

  /// Sets a sandbox's clock for every process. It then stands still until it is moved again.
  /// A jump of over a day is a gap, unless the caller `isTravelling` through every deadline.
  package func moveClock(to time: Instant, isTravelling: Bool = false) throws {
    guard try read({ try $0.get(.fakeNow) }) != time else { return }
    try requireSandbox()
    guard time <= Self.lastFakeTime else {
      throw Failure.input(
        "the sandbox clock cannot go to \(time)", remedy: "Give a time before the year 9000.")
    }
    // A stop on the way need not reach the disk by itself: the first commit of its work takes it.
    guard isTravelling, !location.isThrowaway else { return try setClock(to: time, isTravelling) }
    try connection.execute(script: "PRAGMA synchronous = NORMAL")
    let moved: Result<Void, any Error> = Result { try setClock(to: time, isTravelling) }
    try connection.execute(script: "PRAGMA synchronous = FULL")
    try moved.get()
  }

  private func setClock(to time: Instant, _ isTravelling: Bool) throws {
    try write { db in
      let current: Instant = try db.get(.fakeNow) ?? time
      if time < current {
        throw Failure.input(
          "the sandbox clock stands at \(current) and cannot go back to \(time)",
          remedy: "Give a later time, or start a new sandbox.")
      }
      if !isTravelling && time - current > ClockState.longestSilence {
        try db.set(.gapEnd, to: time)
      }
      try db.set(.fakeNow, to: time)
    }
  }

  package func requireSandbox() throws {
    guard try read({ try $0.get(.isSandbox) }) == true else {
      throw Failure.input(
        "\(location.path) is a live store, and only a sandbox has a fake clock",
        remedy: "Leave out --now, or make a sandbox with 'pacer init --sandbox --db NEW'.")
    }
  }
}
