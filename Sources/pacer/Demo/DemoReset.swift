import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Puts a demo store back as `pacer demo` left it, in one commit, while others have it open.
struct DemoReset: Action {
  static let name: JobName = "demo-reset"
  static let seedSuffix: String = "-seed"

  /// Whoever shows the demo keeps their API keys and subscribers.
  private static let kept: Set<String> = ["pacer_keys", "pacer_subscribers"]
  private static let identity: Meta<String> = Meta("identity")

  func perform(_ attempt: Attempt) throws -> Outcome {
    let store: Store = try attempt.location.open()
    let path: String = attempt.location.sidecar(Self.seedSuffix)
    guard try store.read({ try $0.get(.isDemo) == true && $0.get(.isSandbox) == true }) else {
      return .failure("\(attempt.location.path) is not a demo store, so nothing was changed")
    }
    guard Files.exists(path) else {
      return .failure("\(path) is missing; make the demo again with 'pacer demo'")
    }
    let members: Int = try StoreLocation(path: path).open().read { seed in
      try store.write { db in
        guard try seed.get(Self.identity) == db.get(Self.identity) else {
          throw Failure.work("\(path) is another store's seed", remedy: "Run 'pacer demo' again.")
        }
        try restore(db, from: seed, sparing: attempt.run.key)
        return try db.count("SELECT count(*) FROM pacer_members")
      }
    }
    // Not the configured folder, which another store may share.
    let mail: MailFolder = MailFolder(attempt.location.sidecar("-mail"))
    for id in try mail.messageIDs() { try mail.remove(id) }
    return .success("restored \(members.counting("member"))", items: members)
  }

  private func restore(_ db: Transaction, from seed: Transaction, sparing run: RunKey) throws {
    let all: [OwnTable] = try OwnTable.all(in: seed).filter { !Self.kept.contains($0.name) }
    // The counts in pacer_meta are copied last, once triggers have done with them.
    let tables: [OwnTable] =
      all.filter { $0.name != "pacer_meta" } + all.filter { $0.name == "pacer_meta" }
    for table in tables {
      let spared: SQL = table.name == "pacer_runs" ? "id = \(run)" : "0"
      try db.run("DELETE FROM \(table.sql) WHERE NOT \(spared)")
    }
    for table in tables {
      let columns: SQL = table.columns.map(\.sql).joined(by: ", ")
      try seed.each("SELECT \(columns) FROM \(table.sql)") { row in
        let values: [SQLValue] = try table.columns.indices.map { try row[$0] }
        try db.run("REPLACE INTO \(table.sql) (\(columns)) VALUES \(list: values)")
      }
    }
    try db.run("UPDATE pacer_subscribers SET last_event = \(try db.events.latest())")
    try db.run(
      "UPDATE pacer_runs SET scheduled_at = \(seed.now), started_at = \(seed.now) WHERE id = \(run)"
    )
  }
}

/// Asks for a reset when nobody has changed a demo store for a while. That is real time, since a
/// demo's own clock stands still.
struct DemoIdleness {
  private var mark: Int?
  private var sinceChange: Stopwatch = Stopwatch()

  mutating func check(_ store: Store, limit: Span, catalog: JobCatalog) throws {
    let latest: Int = try store.foreignCommitMark()
    if latest != mark { (mark, sinceChange) = (latest, Stopwatch()) }
    guard sinceChange.elapsed >= limit else { return }
    sinceChange = Stopwatch()
    let queue: RunQueue = try catalog.queue(named: DemoReset.name.rawValue)
    guard try catalog.job(named: DemoReset.name.rawValue).isEnabled else { return }
    try store.write { try queue.addTask(at: nil, payload: nil, uniqueKey: nil, in: $0) }
  }
}
