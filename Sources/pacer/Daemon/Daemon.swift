import PacerEngine
import PacerHTTP
import PacerStore
import PacerSystem
import PacerTime

/// Steps the scheduler for as long as there is work, and sleeps in between.
final class Daemon {
  private let arguments: Arguments
  private let signals: Signals
  private let log: Log
  private let schedulers: SchedulerSet
  private let sleeper: Sleeper
  private let link: DaemonLink
  private let control: ControlServer
  private var server: Server?
  /// Whether the API's usual address was taken when it was last tried.
  private var lacksAPI: Bool = false
  private var manager: ServiceManager
  private var health: Health
  private var errorLog: ThrottledLog
  private var demo: DemoIdleness?
  private var zones: ZoneWatch
  private var sinceHeartbeat: Stopwatch?
  private var sinceWork: Stopwatch = .init()
  private var shutdown: Shutdown?

  private static let checkpointTime: Span = .milliseconds(15)
  private static let idleSleep: Span = .seconds(10)

  init(_ call: Call, address: ListenAddress?, signals: Signals) throws {
    arguments = call.arguments
    self.signals = signals

    // Before any zone is read, so that a change in between is noticed.
    zones = try ZoneWatch()
    schedulers = try SchedulerSet(runtime: call.openForAllWork())
    log = schedulers.store.log
    manager = try ServiceManager(log: log)
    (health, errorLog) = (Health(log: log), ThrottledLog(log: log))
    sleeper = Sleeper(store: schedulers.store)
    link = try DaemonLink()
    demo = try schedulers.store.read { try $0.get(.isDemo) } == true ? DemoIdleness() : nil
    control = ControlServer(
      .init(current: schedulers.current, link: link, arguments: arguments), log: log)
    try startServer(at: address)
  }

  /// What other threads work with.
  var current: CurrentProduct { schedulers.current }

  /// Where the API listens, if it does.
  var address: ListenAddress? { server?.address }

  func run() throws {
    configureLog()
    beat()
    health.note(hold: try schedulers.store.clockState().hold)
    log.info(
      "ready",
      [
        "version": Program.version, "store": schedulers.store.location.path,
        "listen": server?.address.description,
      ])
    manager.ready(status: status)
    while !isFinished {
      do {
        try iterate()
      } catch let loss as StoreLost {
        log.error("stopping", ["error": "\(loss)"])
        manager.stopping(status: "\(loss)")
        throw loss
      } catch  where error.isOfTheMachine {
        errorLog.report(error, of: "store")
        health.note(fault: error)
        manager.show(status: status)
        let rest: Span = min(Cooldown.firstRest, manager.timeToNextFeed ?? .days(1))
        waitUntilReadable(wakers, milliseconds: rest.milliseconds)
      }
      link.beat(stall: shutdown == nil ? health.stall : "the daemon is stopping")
      link.runPendingCalls(with: schedulers)
      handleSignals()
      handleRequests()
      watchZoneData()
      beat()
      manager.feedWatchdog()
    }
    log.info("stopped")
  }

  private var wakers: [Descriptor] {
    [signals.descriptor, link.wakeup.descriptor] + schedulers.wakeups + control.wakeups
  }

  private var status: String {
    guard shutdown == nil else { return "Stopping, with \(schedulers.inFlight) in flight" }
    let product: Product = current.get().product
    return health.status(
      lacking: product.badFiles.first ?? product.key.fault ?? (lacksAPI ? .apiAddressTaken : nil))
  }

  private var isFinished: Bool {
    shutdown.map { inFlight == 0 || $0.isOver } ?? false
  }

  private var inFlight: Int { schedulers.inFlight + (server?.inFlight ?? 0) + control.inFlight }

  /// A second daemon on one store, or a busy port that nobody asked for, is no reason to leave the
  /// jobs undone.
  private func startServer(at requested: ListenAddress?) throws {
    do {
      server = try DaemonHost(current: current, link: link).startServer(at: requested)
      if lacksAPI { log.info("the API is up", ["listen": server?.address.description]) }
      lacksAPI = false
    } catch let error as Listener.AddressInUse
      where requested == nil && current.get().configuration.api.address == nil
    {
      if !lacksAPI { log.warn("running without the API", ["error": "\(error)"]) }
      lacksAPI = true
    }
  }

  private func iterate() throws {
    try schedulers.store.confirmIdentity()
    try sleeper.mark()
    try demo?.check(
      schedulers.store, limit: current.get().configuration.demoResetAfter,
      catalog: current.get().product.catalog)
    let step: Scheduler.Step = try schedulers.step()
    for (job, error) in step.failures { errorLog.report(error, of: job.rawValue) }
    health.note(hold: step.hold)
    health.note(fault: schedulers.fault)
    manager.show(status: status)
    if step.didWork || inFlight > 0 || health.stall != nil { sinceWork = Stopwatch() }
    if step.didWork { return }
    // Looking through every job each second would be most of what an idle daemon costs.
    let isIdle: Bool = sinceWork.elapsed >= Self.idleSleep
    sleeper.longestSleep =
      step.isPartial ? Lull.longest : isIdle ? Self.idleSleep : Sleeper.longestNap
    let hasTimeToCheckpoint: Bool = (step.nextDue ?? .latest) > step.now + Self.checkpointTime
    if schedulers.inFlight == 0, hasTimeToCheckpoint {
      schedulers.store.checkpointAhead()
      // Sample the file again after the checkpoint. Otherwise an overwrite during the sleep would
      // be mistaken for the checkpoint's own changes.
      try schedulers.store.confirmIdentity()
    }
    // A fake clock does not advance during a sleep, so its deadlines are not waited for. Moving it
    // is a commit, which wakes the sleeper.
    guard !step.isClockFake, let due = step.nextDue,
      due - SystemClock().now < manager.timeToNextFeed ?? .days(1)
    else { return try sleeper.sleep(for: manager.timeToNextFeed, orUntil: wakers) }
    try sleeper.sleep(until: due, orUntil: wakers)
  }

  private func handleSignals() {
    while let signal = signals.next() {
      switch signal {
      case .stop: stop()
      case .reload: _ = reload()
      }
    }
  }

  private func handleRequests() {
    do {
      try control.admitWaiting()
    } catch {
      errorLog.report(error, of: "control")
    }
    let waiting: [Mailbox<Result<String, Failure>>] = control.desk.reloads.takeAll()
    guard !waiting.isEmpty else { return }
    let verdict: Result<String, Failure> = reload()
    for caller in waiting { caller.post(verdict) }
  }

  private func stop() {
    let course = Shutdown(waiting: current.get().configuration.stopWait, following: shutdown)
    let isFirst: Bool = shutdown == nil
    guard isFirst || shutdown?.isWaitOver == false else { return }
    shutdown = course
    log.info(
      "stopping", ["in_flight": schedulers.inFlight + control.inFlight, "wait": course.wait])
    manager.stopping(status: status, within: course.length)
    if isFirst { server?.stop() }
    schedulers.shutDown(after: course.wait)
    do {
      try control.stop(course)
    } catch {
      errorLog.report(error, of: "control")
    }
  }

  /// Returns the daemon's status, or why it keeps the old configuration.
  private func reload() -> Result<String, Failure> {
    guard shutdown == nil else { return .failure(.work("the daemon is stopping")) }
    manager.reloading()
    defer { manager.ready(status: status) }
    let address: String? = current.get().configuration.api.address?.description
    do {
      try zones.follow(with: schedulers)
      try schedulers.reconfigure(to: Configuration(arguments).forAllWork(), isNew: true)
    } catch {
      health.refusedReload = "\(error)"
      log.error("keeping the old configuration", ["error": "\(error)"])
      let cause: String = "the daemon keeps its old configuration: \(error)"
      return .failure(Program.ExitStatus(for: error) == .badInput ? .input(cause) : .work(cause))
    }
    configureLog()
    (health.refusedReload, sinceHeartbeat) = (nil, nil)
    beat()
    log.info("reloaded")
    let hasMoved: Bool = current.get().configuration.api.address?.description != address
    return .success(status + (hasMoved ? ". The API's new address needs a restart" : ""))
  }

  private func watchZoneData() {
    guard shutdown == nil, zones.isDue() else { return }
    do {
      try zones.follow(with: schedulers)
    } catch {
      errorLog.report(error, of: "time zones")
    }
  }

  /// Takes up the store's key once it is back, or a new one that an admin has given it.
  private func followKeyFile() throws {
    let (configuration, product): CurrentProduct.Pair = current.get()
    let file: KeyFile = configuration.keyFile(of: schedulers.store)
    let needsNewKey: Bool = try product.key.fault != nil || !file.isOwn(product.key)
    guard needsNewKey, try file.read().fault == nil else { return }
    try schedulers.reconfigure(to: configuration, isNew: false)
    log.info(product.key.fault == nil ? "the key has changed" : "the key is back")
  }

  private func configureLog() {
    let configuration: Configuration = current.get().configuration
    log.configure(level: configuration.logLevel ?? .info, format: configuration.logFormat)
  }

  private func beat() {
    guard sinceHeartbeat.map({ $0.elapsed >= Heartbeat.interval }) ?? true else { return }
    sinceHeartbeat = Stopwatch()
    do {
      let product: Product = current.get().product
      try Heartbeat.beat(
        for: schedulers.store.location, catalog: product.catalog,
        filesSetAside: product.badFiles.count, lacksAPI: lacksAPI)
      if schedulers.store.isLogLarge { try schedulers.store.tidyLog() }
      guard shutdown == nil else { return }
      try control.listen()
      if lacksAPI { try startServer(at: nil) }
      try followKeyFile()
    } catch {
      errorLog.report(error, of: "housekeeping")
    }
  }
}
