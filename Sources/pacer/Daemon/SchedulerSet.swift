import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// The active scheduler, and those that a reload retired while they still had work in flight.
final class SchedulerSet {
  let current: CurrentProduct
  let store: Store
  private(set) var active: Scheduler
  private var retired: [Scheduler] = []

  init(runtime: Runtime) throws {
    current = CurrentProduct(of: runtime)
    store = runtime.store
    active = try runtime.scheduler(isResident: true)
  }

  var inFlight: Int { all.reduce(0) { $0 + $1.inFlight } }
  var wakeups: [Descriptor] { all.map(\.context.wakeup.descriptor) }

  /// One of the errors that work is now stuck on.
  var fault: (any Error)? { all.flatMap(\.faults).min { $0.key < $1.key }?.value }

  private var all: [Scheduler] { retired + [active] }

  /// Puts `configuration` in force. If this throws, nothing has changed. Bad files are refused only
  /// if it `isNew`, since the configuration already in force may have had some from the start.
  func reconfigure(to configuration: Configuration, isNew: Bool, keepsSentLog: Bool = true) throws {
    let old: Configuration = current.get().configuration
    guard configuration.location.path == old.location.path, configuration.keyPath == old.keyPath
    else {
      throw Failure.input(
        "\(configuration.path ?? "the settings"): a reload cannot change the store or its key file",
        remedy: "Restart the daemon.")
    }
    let runtime = try Runtime(
      configuration, store: store,
      sentLog: keepsSentLog ? current.get().product.delivery.sentLog : nil)
    if isNew {
      try runtime.product.refuseBadFiles()
      try configuration.keyFile(of: store).establish()
    }
    runtime.logFaults()
    let successor: Scheduler = try runtime.scheduler(isResident: true)
    active.retire()
    retired.append(active)
    active = successor
    store.allow(jumpsUpTo: configuration.location.longestJump)
    current.replace(with: runtime)
  }

  /// Ends the work in flight, runs `change`, and goes on with nothing remembered from before it.
  func startingAfresh<Value>(after change: () throws -> Value) throws -> Value {
    shutDown()
    let outcome: Result<Value, any Error> = Result {
      for scheduler in all where scheduler.inFlight > 0 { try scheduler.settleAll() }
      return try change()
    }
    try reconfigure(to: current.get().configuration, isNew: false, keepsSentLog: false)
    return try outcome.get()
  }

  func step() throws -> Scheduler.Step {
    retired.removeAll { $0.inFlight == 0 }
    for scheduler in all { scheduler.context.wakeup.reset() }
    let earlier: [Scheduler.Step] = try retired.map { try $0.step() }
    var step: Scheduler.Step = try active.step()
    step.didWork = step.didWork || earlier.contains(where: \.didWork)
    step.failures += earlier.flatMap(\.failures)
    return step
  }

  func shutDown(after wait: Span = .zero) {
    for scheduler in all { scheduler.shutDown(after: wait) }
  }
}
