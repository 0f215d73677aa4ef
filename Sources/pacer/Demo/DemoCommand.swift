import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

struct DemoCommand: Command {
  private static let serve: Option = .init(
    "serve", help: "Add 150 made-up members, then run the daemon with its console")
  private static let listen: Option = .init(
    "listen", "HOST:PORT", help: "For --serve (default 127.0.0.1:8080)")

  let manual: Manual = .init(
    name: "demo",
    summary: "Play five weeks of a small studio through the real engine",
    details: """
      It makes the sandbox store demo.db, or the one that --db names, and replaces only an earlier
      demo. It uses the default settings and contacts no other machine. The rule file of its small
      shop is in a folder beside it, which is that store's jobs folder unless you name another.
      """,
    options: [serve, listen],
    examples: ["pacer demo", "pacer demo --serve", "pacer demo --db /tmp/demo.db --json"])

  func run(_ call: Call) throws {
    let path: String = try call.arguments.value(.database) ?? "demo.db"
    guard !call.arguments.has(Self.serve) else {
      return try ServedDemo(path: path).serve(at: call.arguments.value(Self.listen), for: call)
    }
    guard !call.arguments.has(Self.listen) else {
      throw Failure.input("only a served demo listens", remedy: "Add --serve.")
    }
    let mailServer = FlakyMailServer()
    let runtime: Runtime = try DemoStore.create(at: path, provider: mailServer)
    mailServer.deliver(to: runtime.product.delivery.transport(for: Route(.email)))
    var timeline = Timeline(runtime: runtime, asJSON: call.wantsJSON)
    let scheduler: Scheduler = try runtime.scheduler()
    func play(until end: Instant) throws {
      try scheduler.travel(to: end) { now in
        try timeline.catchUp()
        for refusal in mailServer.refusals.takeAll() { try timeline.add(now, "outbox", refusal) }
      }
    }
    try timeline.say("DEMO: five weeks at a small studio, on a fake clock. Times are UTC.")
    for scene in Story.scenes {
      let time = try Instant(parsing: scene.time)
      try play(until: time)
      if let narration = scene.narration { try timeline.add(time, nil, narration) }
      try scene.act(Stage(runtime: runtime))
    }
    try play(until: Instant(parsing: Story.end))
    _ = try runtime.store.backUp(to: runtime.store.location.sidecar(DemoReset.seedSuffix)) {}
    try timeline.say(Self.nextSteps(path: path, mail: runtime.product.delivery.folder))
  }

  private static func nextSteps(path: String, mail: String) -> String {
    let pacer: String = CommandLine.arguments.first ?? "pacer"
    return """

      The store is yours to explore, and its mail is in \(mail). Try:

        \(pacer) --db \(path) status
        \(pacer) --db \(path) members show layla
        \(pacer) --db \(path) events --member omar
        \(pacer) --db \(path) explain shop_carts:1
        \(pacer) --db \(path) tick --now 2027-03-01T00:00:00Z
      """
  }
}
