import PacerDelivery
import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem

struct InitCommand: Command {
  private static let sandbox: Option = .init("sandbox", help: "A test store, with a fake clock")
  private static let newKey: Option = .init("new-key", help: "Give up a key that is lost for good")
  private static let repair: Option = .init("repair", help: "Make dropped tables anew, empty")

  let manual: Manual = .init(
    name: "init",
    summary: "Create the store, or add Pacer to the app's SQLite file",
    details: """
      The app's own tables are never touched. On a store that exists, this only upgrades its format.
      A sandbox accepts --now and contacts no other machine. --new-key takes the key file that is
      there, or makes one; waiting links and codes that it cannot open become dead letters.
      """,
    options: [sandbox, newKey, repair],
    examples: [
      "pacer init --db /var/lib/pacer/pacer.db",
      "pacer init --sandbox --db test.db --now 2027-01-01T00:00:00Z",
    ])

  func run(_ call: Call) throws {
    let isSandbox: Bool = call.arguments.has(Self.sandbox)
    let configuration = try Configuration(call.arguments)
    let path: String = configuration.location.path
    guard isSandbox || !call.arguments.has(.now) else {
      throw Failure.input("only a sandbox accepts --now", remedy: "Add --sandbox, or drop --now.")
    }
    let remade: [String] =
      call.arguments.has(Self.repair) ? try configuration.location.repair(sandbox: isSandbox) : []
    try configuration.location.refuseUpgradeUnderOlderPacer()
    var isNew: Bool = false
    let store: Store = try call.openStore {
      let opened: (store: Store, isNew: Bool) = try configuration.location.initialise(
        sandbox: isSandbox)
      isNew = opened.isNew
      return opened.store
    }
    try StoreChecks.requireWhole(store)
    let keyFile: KeyFile = configuration.keyFile(of: store)
    let isKeyNew: Bool = call.arguments.has(Self.newKey)
    if isKeyNew {
      try keyFile.adopt(by: call.actor)
    } else {
      try keyFile.establish(isNewStore: isNew)
    }
    let runtime = try Runtime(configuration, store: store)
    runtime.logFaults()
    let abandoned: Int =
      isKeyNew
      ? try OutboxRepairs(store, by: call.actor).abandonSealed(under: runtime.product.delivery) : 0
    if isNew { try startSchedules(in: runtime) }
    let kind: String = runtime.isSandbox ? "sandbox store" : "store"
    let orms: [ORM] = try store.read(ORM.all)
    let news: [String?] = [
      isNew ? "Created the \(kind) \(path)." : "The \(kind) \(path) is up to date.",
      remade.isEmpty ? nil : "Made \(remade.count.counting("dropped table")) anew.",
      isNew || isKeyNew ? "Its key is \(configuration.keyPath)" + (isNew ? "." : ",") : nil,
      isKeyNew && !isNew ? "and \(abandoned.counting("message")) died." : nil,
    ]
    let advice: String = """
      Other programs that open it must set PRAGMA wal_autocheckpoint=0, unless their SQLite is
      3.51.3 or later. The connection recipe is in docs/store.md.
      An ORM must leave the pacer_ tables out of its migrations, or it may drop them: docs/orms.md.
      """
    let next: String = configuration.fitness.followsTable ? "check" : "members import FILE"
    let lines: [String] =
      [news.compactMap { $0 }.joined(separator: " ")] + (isNew ? [advice] : [])
      + orms.map { "! \($0.name) manages this file. \($0.needs)" }
      + (isNew ? ["Next: pacer \(next) --db \(path)"] : [])
    try call.show(
      [
        "store": path, "created": isNew, "sandbox": runtime.isSandbox,
        "format": store.location.migrations.latest, "key_file": configuration.keyPath,
        "messages_abandoned": abandoned, "tables_remade": remade, "orms": orms,
      ] as JSON, orText: lines.joined(separator: "\n"))
  }

  /// Schedules and rules count from now, except on a sandbox whose clock has yet to be set.
  private func startSchedules(in runtime: Runtime) throws {
    try runtime.store.write { db in
      try ZoneShift.startAfresh(in: db)
      guard try !runtime.isSandbox || db.get(.fakeNow) != nil else { return }
      try runtime.catalog.beginRules(in: db)
      for job in runtime.catalog.jobs where job.isRunnable {
        try runtime.catalog.queue(of: job).queueScheduled(in: db)
      }
    }
  }
}
