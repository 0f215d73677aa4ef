import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// The scheduler on duty, and those that a reload retired while they still had work in flight.
final class Shifts {
  let current: CurrentProduct
  let store: Store
  private(set) var onDuty: Scheduler
  private var retired: [Scheduler] = []

  init(session: Session) throws {
    current = CurrentProduct(of: session)
    store = session.store
    onDuty = try session.scheduler()
  }

  var inFlight: Int { all.reduce(0) { $0 + $1.inFlight } }
  var bells: [Descriptor] { all.map(\.workplace.bell.descriptor) }

  /// One of the errors that work is now stuck on.
  var fault: (any Error)? { all.flatMap(\.faults).min { $0.key < $1.key }?.value }

  private var all: [Scheduler] { retired + [onDuty] }

  /// Puts `configuration` in force. If this throws, nothing has changed. One that was just read
  /// must be free of bad files; the one in force may have had some all along.
  func handOver(to configuration: Configuration, isNew: Bool) throws {
    let old: Configuration = current.get().configuration
    guard configuration.location.path == old.location.path, configuration.keyPath == old.keyPath
    else {
      throw Failure.input(
        "\(configuration.path ?? "the settings"): a reload cannot change the store or its key file",
        remedy: "Restart the daemon.")
    }
    let session: Session = try Session(configuration, store: store)
    if isNew {
      try session.product.refuseBadFiles()
      try configuration.keyFile(of: store).establish()
    }
    session.logFaults()
    let successor: Scheduler = try session.scheduler()
    onDuty.retire()
    retired.append(onDuty)
    onDuty = successor
    store.allow(jumpsUpTo: configuration.location.longestJump)
    current.replace(with: session)
  }

  func step() throws -> Scheduler.Step {
    retired.removeAll { $0.inFlight == 0 }
    for scheduler in all { scheduler.workplace.bell.reset() }
    let earlier: [Scheduler.Step] = try retired.map { try $0.step() }
    var step: Scheduler.Step = try onDuty.step()
    step.didWork = step.didWork || earlier.contains(where: \.didWork)
    step.failures += earlier.flatMap(\.failures)
    return step
  }

  func shutDown() {
    for scheduler in all { scheduler.shutDown() }
  }
}
