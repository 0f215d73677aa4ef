import PacerEngine
import PacerStore
import PacerSystem

struct InitCommand: Command {
  private static let sandbox: Option = Option("sandbox", help: "A test store, with a fake clock")

  let manual: Manual = Manual(
    name: "init",
    summary: "Create the store, or add Pacer to the app's SQLite file",
    details: """
      The app's own tables are never touched. On a store that exists, this only upgrades its format.
      A sandbox accepts --now and contacts no other machine.
      """,
    options: [sandbox],
    examples: [
      "pacer init --db /var/lib/pacer/pacer.db",
      "pacer init --sandbox --db test.db --now 2027-01-01T00:00:00Z",
    ])

  func run(_ call: Call) throws {
    let isSandbox: Bool = call.arguments.has(Self.sandbox)
    let configuration: Configuration = try Configuration(call.arguments)
    let path: String = configuration.location.path
    guard isSandbox || !call.arguments.has(.now) else {
      throw Failure.input("only a sandbox accepts --now", remedy: "Add --sandbox, or drop --now.")
    }
    var isNew: Bool = false
    let session: Session = try call.open(configuration) { location in
      let opened: (store: Store, isNew: Bool) = try location.initialise(sandbox: isSandbox)
      isNew = opened.isNew
      return opened.store
    }
    if isNew { try startSchedules(in: session) }
    let kind: String = session.isSandbox ? "sandbox store" : "store"
    try call.show(
      [
        "store": path, "created": isNew, "sandbox": session.isSandbox, "format": Migrations.latest,
        "key_file": configuration.keyPath,
      ] as JSON,
      orText: !isNew
        ? "The \(kind) \(path) is up to date."
        : """
        Created the \(kind) \(path), and its key \(configuration.keyPath).
        Other programs that open it must set PRAGMA wal_autocheckpoint=0, unless their SQLite is
        3.51.3 or later. The connection recipe is in docs/store.md.
        Next: pacer members import FILE --db \(path)
        """)
  }

  /// Schedules count from now, except on a sandbox whose clock has yet to be set.
  private func startSchedules(in session: Session) throws {
    try session.store.write { db in
      try ZoneShift.startAfresh(in: db)
      guard try !session.isSandbox || db.get(.fakeNow) != nil else { return }
      for job in session.catalog.jobs where job.isEnabled {
        try session.catalog.queue(of: job).queueScheduled(in: db)
      }
    }
  }
}
