import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Puts a demo store back as `pacer demo` left it, in one commit, while others have it open.
struct DemoReset: Action {
  static let name: JobName = "demo-reset"
  static let seedSuffix: String = "-seed"

  /// Whoever shows the demo keeps their API keys and subscribers.
  private static let kept: Set<String> = ["pacer_keys", "pacer_subscribers"]

  func perform(_ attempt: Attempt) throws -> Outcome {
    let store: Store = try attempt.location.open()
    let path: String = attempt.location.sidecar(Self.seedSuffix)
    guard try store.read({ try $0.get(.isDemo) == true && $0.get(.isSandbox) == true }) else {
      return .failure("\(attempt.location.path) is not a demo store, so nothing was changed")
    }
    guard Files.exists(path) else {
      return .failure("\(path) is missing; make the demo again with 'pacer demo'")
    }
    let members: Int = try StoreLocation(path: path, migrations: attempt.location.migrations).open()
      .read { seed in
        try store.write { db in
          guard try seed.get(.identity) == db.get(.identity) else {
            throw Failure.work("\(path) is another store's seed", remedy: "Run 'pacer demo' again.")
          }
          let run: RunKey = attempt.run.key
          try db.replaceTables(
            with: seed, keeping: Self.kept, sparing: ["pacer_runs": "id = \(run)"])
          try Webhooks.skipToLatest(in: db)
          try db.runs.redate(run, to: seed.now)
          return try Members.count(in: db)
        }
      }
    try attempt.location.emptyOwnFolders()
    return .success("restored \(members.counting("member"))", items: members)
  }

}

/// Asks for a reset when nobody has changed a demo store for a while. That is real time, since a
/// demo's own clock stands still.
struct DemoIdleness {
  private var mark: Int?
  private var sinceChange: Stopwatch = .init()

  mutating func check(_ store: Store, limit: Span, catalog: JobCatalog) throws {
    let latest: Int = try store.foreignCommitMark()
    if latest != mark { (mark, sinceChange) = (latest, Stopwatch()) }
    guard sinceChange.elapsed >= limit else { return }
    sinceChange = Stopwatch()
    let queue: RunQueue = try catalog.queue(named: DemoReset.name.rawValue)
    guard try catalog.job(named: DemoReset.name.rawValue).isEnabled else { return }
    try store.write { try queue.addTask(in: $0) }
  }
}
