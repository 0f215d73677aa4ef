import PacerAPI
import PacerDelivery
import PacerEngine
import PacerFitness
import PacerHTTP
import PacerStore
import PacerSystem
import PacerTime

/// `pacer demo --serve`: the story with a crowd in it, and then the daemon on what it leaves.
struct ServedDemo {
  let path: String

  func serve(at requested: ListenAddress?, for call: Call) throws {
    let signals = try Signals()
    let address: ListenAddress = requested ?? APISettings.usualAddress
    if !call.wantsJSON { try Output.line("DEMO: playing five weeks at a busy studio...") }
    guard let (key, jobs) = try seed(unlessStoppedBy: signals) else { return }
    var arguments = Arguments()
    arguments.values = [Option.database.name: [path], Option.config.name: ["/dev/null"]]
    arguments.values[Option.jobs.name] = jobs.map { [$0] }
    let daemon = try Daemon(Call(arguments), address: address, signals: signals)
    let url: String = "http://\(daemon.address ?? address)/admin"
    try call.show(
      ["console": url, "key": key.revealed] as JSON,
      orText: """

          Open        \(url)
          Admin key   \(key.revealed)

        Paste the key to sign in. The clock is fake, and moves when you move it. Ctrl-C stops.
        """)
    try daemon.run()
  }

  /// Returns an admin key, which a reset keeps, and the folder of the studio's own jobs.
  private func seed(unlessStoppedBy signals: Signals) throws -> (key: Secret, jobs: String?)? {
    let mailServer = FlakyMailServer()
    let runtime: Runtime = try DemoStore.create(
      at: path, jobs: StudioJobs.files, provider: mailServer)
    mailServer.deliver(to: runtime.product.delivery.transport(for: Route(.email)))
    let scheduler: Scheduler = try runtime.scheduler()
    defer { scheduler.shutDown() }
    var driver = LateDriver(scheduler: scheduler)
    let scenes: [Story.Scene] = Story.scenes + Crowd.scenes + StudioJobs.scenes
    for scene in scenes.sorted(by: { $0.time < $1.time }) {
      if signals.next() == .stop { return nil }
      try driver.travel(to: Instant(parsing: scene.time))
      try scene.act(Stage(runtime: runtime))
    }
    try driver.travel(to: Instant(parsing: Story.end))
    let key: Secret = try runtime.write { try $0.keys.create("demo", role: .admin, by: "demo") }
    _ = try runtime.store.backUp(to: runtime.store.location.sidecar(DemoReset.seedSuffix)) {}
    return (key, runtime.configuration.files.folder)
  }
}

/// Moves the fake clock a little past each deadline, so that the jobs find their work late.
private struct LateDriver {
  let scheduler: Scheduler
  private var stops: Int = 0

  init(scheduler: Scheduler) { self.scheduler = scheduler }

  mutating func travel(to end: Instant) throws {
    let store: Store = scheduler.context.store
    while true {
      let next: Instant? = try scheduler.settleAll()
      guard try store.read(\.now) < end else { return }
      stops += 1
      try store.moveClock(to: min((next ?? end) + delay, end), isTravelling: true)
    }
  }

  /// Mostly milliseconds, sometimes seconds and rarely minutes; the same in every demo.
  private var delay: Span {
    let spread: Int = 3 + stops * 37 % 89
    return .milliseconds(spread * (stops % 23 == 0 ? 4000 : stops % 7 == 0 ? 60 : 1))
  }
}
