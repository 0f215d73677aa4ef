import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime
import Testing

@testable import PacerFitness

func time(_ text: String) throws -> Instant { try Instant(parsing: text) }

/// A real store in a folder of its own, with the real rules and scheduler on a fake clock.
final class World {
  let folder: String
  let clock: FakeClock
  let store: Store
  let app: Fitness
  let scheduler: Scheduler

  init(
    at start: String = "2027-01-10T12:00:00Z", config: String = "", features: FeatureSet = .fitness
  ) throws {
    folder = try Files.makeTemporaryFolder()
    clock = FakeClock(try time(start))
    store = try StoreLocation(
      path: folder + "/pacer.db", migrations: features.migrations, clock: clock
    ).initialise(sandbox: true)
      .store
    let settings = Settings(try INIFile(text: config, path: "pacer.conf").entries)
    app = try Fitness(
      features, settings: FitnessSettings(settings, for: features), key: .random(),
      texts: MessageTexts(folders: features.folders))
    try settings.refuseUnread()
    let context = SchedulerContext(store: store, wakeup: try Wakeup())
    scheduler = Scheduler(
      app.rulebook.jobs(scope: app.scope).map { Sweep($0, in: context) }, in: context)
  }

  deinit { #expect(throws: Never.self) { try Files.remove(folder) } }

  @discardableResult
  func write<Value>(_ body: (Scope) throws -> Value) throws -> Value {
    try app.write(to: store, body)
  }

  /// Adds a member whose email is `id@example.com`.
  @discardableResult
  func join(
    _ id: String, zone: String = "UTC", _ edit: (inout MemberFields) throws -> Void = { _ in }
  )
    throws -> MemberKey
  {
    var fields = MemberFields()
    fields.id = try MemberID(parsing: id)
    fields.email = try EmailAddress(parsing: "\(id)@example.com")
    fields.zone = try Zone(parsing: zone)
    try edit(&fields)
    return try write { try $0.members.create(fields).key }
  }

  func update(_ member: MemberKey, _ edit: (inout MemberFields) throws -> Void) throws {
    var fields = MemberFields()
    try edit(&fields)
    try write { try $0.members.update(member, with: fields) }
  }

  /// Moves the clock with no scheduler running.
  func jump(to text: String) throws { clock.set(try time(text)) }

  /// Jumps, then settles all that is due.
  func tick(at text: String) throws {
    try jump(to: text)
    try scheduler.settleAll()
  }

  /// Stops at every deadline on the way, as a daemon would.
  func live(until text: String) throws {
    let end = try time(text)
    while let next = try scheduler.settleAll(), next <= end { clock.set(next) }
    clock.set(end)
  }

  func events(_ type: EventType? = nil, of member: MemberKey? = nil) throws -> [JSON] {
    try store.read {
      try $0.events.page(after: nil, matching: .init(type: type, subject: member), limit: .max).map(
        \.json)
    }
  }

  func dueTimes(_ type: EventType, of member: MemberKey? = nil) throws -> [String] {
    try events(type, of: member).map { $0["due_at"].plainText }
  }

  func records(_ sql: SQL) throws -> [JSON] { try store.read { try $0.all(sql, as: \.untyped) } }

  /// The kinds of the messages queued so far, oldest first.
  func messages() throws -> [String] {
    try store.read { try $0.all("SELECT kind FROM pacer_outbox ORDER BY rowid") }
  }
}
