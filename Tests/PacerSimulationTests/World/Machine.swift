import Glibc
import PacerSystem
import PacerTime

/// The simulated host: its processes, its monotonic clock and the health of its disk.
final class Machine {
  let folder: String
  let trace: Trace
  let dice: Dice
  /// Apart from `dice`, so that what the product draws does not change what a seed means.
  let entropy: Dice = .init(seed: 0)
  var microseconds: Int = 0
  /// Strikes once, after it has let `countdown` chances pass.
  var trap: (fault: Fault, countdown: Int)?
  /// Strikes at every chance until it is lifted.
  var spell: Fault?
  /// The app, while it is in a write transaction.
  var lockHolder: ProcessIdentity?
  /// How many faults have struck, so that an error without one stands out.
  private(set) var strikes: Int = 0
  private(set) var living: Set<ProcessIdentity> = []
  /// Where the part of the write-ahead log begins that has been written but not synced.
  var unsyncedFrom: Int64?
  private var started: Int = 0
  private var isSpared: Bool = false
  /// Batches are sized by time, so a slow machine splits work over many commits.
  private let slowness: Int

  init(folder: String, trace: Trace, dice: Dice) {
    self.folder = folder
    self.trace = trace
    self.dice = dice
    slowness = dice.pick([20, 500, 20_000])
  }

  var path: String { folder + "/pacer.db" }

  func spawn() throws -> Process {
    started += 1
    guard let identity = ProcessIdentity(rawValue: "simulated:\(started):0") else {
      throw Failure.work("the form of a process's identity has changed")
    }
    living.insert(identity)
    return Process(identity, on: self)
  }

  func end(_ process: Process) { living.remove(process.process) }

  func cutPower() {
    living = []
    loseUnsyncedWrites()
  }

  func loseUnsyncedWrites() {
    if let end = unsyncedFrom { precondition(truncate(path + "-wal", Int(end)) == 0) }
    unsyncedFrom = nil
  }

  /// Asked at each chance that `fault` has.
  func strikes(_ fault: Fault) -> Bool {
    guard !isSpared else { return false }
    if spell != fault {
      guard let (planned, countdown) = trap, planned == fault else { return false }
      trap = countdown > 0 ? (fault, countdown - 1) : nil
      guard countdown == 0 else { return false }
    }
    note(fault)
    return true
  }

  func note(_ fault: Fault) {
    strikes += 1
    trace.note(fault.rawValue)
  }

  /// For the checker's own reads, and for opening a store.
  func sparing<Value>(_ body: () throws -> Value) rethrows -> Value {
    let before: Bool = isSpared
    isSpared = true
    defer { isSpared = before }
    return try body()
  }

  fileprivate func readClock() -> Int {
    microseconds += slowness
    return microseconds
  }
}

/// One simulated process. Its code runs on after a crash, but can reach neither disk nor provider.
final class Process: StandInSystem {
  let process: ProcessIdentity
  let machine: Machine
  /// What its other threads have yet to do.
  var threads: [() -> Void] = []

  fileprivate init(_ identity: ProcessIdentity, on machine: Machine) {
    process = identity
    self.machine = machine
  }

  static var current: Process? { Thread.standIn as? Process }

  var isRunning: Bool { isAlive(process) }
  var monotonicMicroseconds: Int { machine.readClock() }

  func isAlive(_ other: ProcessIdentity) -> Bool { machine.living.contains(other) }

  /// Oversleeping keeps a wait for the write lock to a few tries.
  func sleep(microseconds: Int) { machine.microseconds += max(microseconds, 1_000_000 / 2) }

  func detach(_ body: @escaping @Sendable () -> Void) { threads.append(body) }

  /// Random ids are indexed, so real ones would vary the pages written.
  func randomBytes(_ count: Int) -> [UInt8] {
    (0..<count).map { _ in UInt8(machine.entropy.roll(0...255)) }
  }

  func log(_ line: String) { machine.trace.remark("log: " + line) }

  /// Whether the process is dead, from `crash` at this point or from an earlier one.
  func isDead(after crash: Fault) -> Bool {
    if isRunning, machine.strikes(crash) { machine.end(self) }
    return !isRunning
  }
}
