import PacerStore
import PacerSystem
import PacerTime
import Testing

@testable import PacerEngine

func time(_ text: String) throws -> Instant { try Instant(parsing: text) }

/// A product with no members, messages or rules of its own.
struct BareHost: RuleHost, BuiltInRules {
  let views: [RuleView] = []
  let eventTypes: [EventType] = []
  let eventsKeptFor = Span.days(397)
  var builtInRules: any BuiltInRules { self }

  func placeholders(of kind: String) throws -> [Placeholder] { throw Failure.input("no messages") }
  func queue(
    _: String, to: SubjectKey, values: JSON, about row: (table: String, key: JSON),
    origin: MessageOrigin?, in: Transaction
  ) {}
  func wasPurged(_ id: String, in db: Transaction) -> Bool { false }
  func mayHaveWork(in db: Transaction) -> Bool { false }
  func hasWork(before deadline: SubjectDeadline, in db: Transaction) -> Bool { false }
  func settle(before deadline: SubjectDeadline, in db: Transaction) {}
}

/// The real scheduler on a real store, in a process that the test plays: time passes and threads
/// run only when it says so.
final class Rig: StandInSystem {
  let folder: String
  let clock: FakeClock
  let store: Store
  var builtIn: [BuiltInJob] = []
  private(set) var monotonicMicroseconds = 0
  private(set) var threads: [() -> Void] = []
  private var generation = 0
  private var scheduler: Scheduler?

  /// With the one thing that the engine asks of a product: the ids of its subjects.
  static let migrations = Migrations(folders: [
    Engine.files,
    ["migrations/2/subjects.sql": "CREATE TABLE pacer_subjects (key INTEGER PRIMARY KEY, id TEXT)"],
  ])

  init() throws {
    folder = try Files.makeTemporaryFolder()
    clock = FakeClock(try time("2027-01-10T12:00Z"))
    var location = StoreLocation(
      path: folder + "/pacer.db", migrations: Self.migrations, clock: clock)
    location.longestJump = .days(9999)
    store = try location.initialise(sandbox: true).store
  }

  deinit { #expect(throws: Never.self) { try Files.remove(folder) } }

  var process: ProcessIdentity { ProcessIdentity(rawValue: "rig:\(generation):0") ?? .current }

  func isAlive(_ other: ProcessIdentity) -> Bool { other == process }
  func randomBytes(_ count: Int) -> [UInt8] { (0..<count).map { _ in .random(in: 0...255) } }
  func detach(_ body: @escaping @Sendable () -> Void) { threads.append(body) }
  func sleep(microseconds: Int) {}
  func log(_ line: String) {}

  func catalog(_ files: [String: String], mostRuns: Int = 96) throws -> JobCatalog {
    try JobCatalog(
      builtIn: builtIn,
      files: files.map { JobSource(path: "\($0).job", text: .success("[Job]\n\($1)")) },
      services: JobServices(
        reach: .loopbackOnly, key: .random(), mostRuns: mostRuns, ruleHost: BareHost()))
  }

  /// Kills the process with whatever it has going, and starts another with these job files.
  func restart(_ files: [String: String], mostRuns: Int = 96) throws {
    (generation, threads) = (generation + 1, [])
    let catalog = try catalog(files, mostRuns: mostRuns)
    scheduler = try standingIn {
      try catalog.scheduler(in: SchedulerContext(store: store, wakeup: Wakeup()))
    }
    try step()
  }

  /// Until it has nothing more to do before a thread ends or time passes.
  func step(after rest: Span = .zero) throws {
    monotonicMicroseconds += Int(rest.milliseconds) * 1000
    while let step = try standingIn({ try scheduler?.step() }), step.didWork {
      #expect(step.failures.isEmpty)
    }
  }

  func runThreads() throws {
    while !threads.isEmpty { standingIn(threads.removeFirst()) }
    try step()
  }

  func tick(at text: String) throws {
    clock.set(try time(text))
    try step()
    while !threads.isEmpty { try runThreads() }
  }

  func addTasks(_ job: JobName, _ count: Int = 1) throws {
    let queue = try catalog([job.rawValue: builtIn.isEmpty ? "SQL=SELECT 1" : ""]).queue(ofAny: job)
    try store.write { db in
      for _ in 0..<count { try queue.addTask(in: db) }
    }
  }

  func column(_ sql: SQL) throws -> [String] {
    try store.read { try $0.all(sql, as: \.untyped) }.map { $0.fields[0].value.plainText }
  }

  func states() throws -> [String] { try column("SELECT state FROM pacer_runs ORDER BY id") }

  func running() throws -> [String] {
    try column("SELECT job FROM pacer_runs WHERE state = 'running' ORDER BY id")
  }
}
