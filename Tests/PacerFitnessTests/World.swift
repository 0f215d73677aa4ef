import PacerDelivery
import PacerEngine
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

  init(at start: String = "2027-01-10T12:00:00Z", config: String = "") throws {
    folder = try Files.makeTemporaryFolder()
    clock = FakeClock(try time(start))
    store = try StoreLocation(path: folder + "/pacer.db", clock: clock).initialise(sandbox: true)
      .store
    let settings = Settings(try INIFile(text: config, path: "pacer.conf").entries)
    app = Fitness(
      settings: try FitnessSettings(settings), key: .random(), library: try PlanLibrary())
    try settings.refuseUnread()
    let workplace = Workplace(store: store, bell: try Bell())
    scheduler = Scheduler(app.deadlineJobs.map { Sweep($0, at: workplace) }, at: workplace)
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
      try $0.events.page(after: nil, matching: .init(type: type, member: member), limit: .max)
    }
  }

  func dueTimes(_ type: EventType, of member: MemberKey? = nil) throws -> [String] {
    try events(type, of: member).map { $0["due_at"].plainText }
  }

  func records(_ sql: SQL) throws -> [JSON] { try store.read { try $0.records(sql) } }

  /// The kinds of the messages queued so far, oldest first.
  func messages() throws -> [String] {
    try store.read { try $0.all("SELECT kind FROM pacer_outbox ORDER BY rowid") }
  }
}
