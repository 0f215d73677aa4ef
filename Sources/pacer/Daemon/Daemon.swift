import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Steps the scheduler for as long as there is work, and sleeps in between.
final class Daemon {
  private let session: Session
  private let signals: Signals
  private let scheduler: Scheduler
  private let sleeper: Sleeper
  private var troubles: Troubles = Troubles()
  private var sinceHeartbeat: Stopwatch?
  private var sinceStop: Stopwatch?

  /// Work still in flight after this is left to its lease, and is taken up again at the next start.
  private static let longestShutdown: Span = .seconds(45)

  init(session: Session, signals: Signals) throws {
    self.session = session
    self.signals = signals
    scheduler = try session.scheduler()
    sleeper = Sleeper(store: session.store)
  }

  func run() throws {
    session.configuration.configureLog(level: .info)
    beat()
    Log.info("ready", ["version": Program.version, "store": session.store.location.path])
    while !isFinished {
      do {
        try turn()
      } catch let error as StoreError where error.isEnvironmental {
        troubles.report(error, of: "store")
        waitUntilReadable(wakers, milliseconds: Scheduler.restAfterFailure.milliseconds)
      }
      handleSignals()
      beat()
    }
    Log.info("stopped")
  }

  private var wakers: [Descriptor] { [signals.descriptor, scheduler.workplace.bell.descriptor] }

  private var isFinished: Bool {
    sinceStop.map { scheduler.inFlight == 0 || $0.elapsed > Self.longestShutdown } ?? false
  }

  private func turn() throws {
    scheduler.workplace.bell.reset()
    try sleeper.mark()
    let step: Scheduler.Step = try scheduler.step()
    for (job, error) in step.failures { troubles.report(error, of: job.rawValue) }
    if step.didWork { return }
    // A fake clock brings no deadline nearer. Whoever moves it commits, which wakes the sleeper.
    let wait: Span? = step.isClockFake ? nil : step.nextDue.map { $0 - SystemClock().now }
    try sleeper.sleep(for: wait, orUntil: wakers)
  }

  private func handleSignals() {
    while let signal = signals.next() {
      guard signal == .stop, sinceStop == nil else { continue }
      Log.info("stopping", ["in_flight": scheduler.inFlight])
      sinceStop = Stopwatch()
      scheduler.shutDown()
    }
  }

  private func beat() {
    guard sinceHeartbeat.map({ $0.elapsed >= Heartbeat.interval }) ?? true else { return }
    sinceHeartbeat = Stopwatch()
    do {
      try Heartbeat.beat(for: session.store.location)
      try session.store.checkpointIfLogIsLarge()
    } catch {
      troubles.report(error, of: "housekeeping")
    }
  }
}
