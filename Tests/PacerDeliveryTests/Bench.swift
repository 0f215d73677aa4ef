import PacerStore
import PacerSystem
import PacerTime
import Synchronization

@testable import PacerDelivery
@testable import PacerEngine

extension MessageKind {
  static let notice = MessageKind("notice")
  static let link = MessageKind("link", isSecurity: true)
  static let alert = MessageKind("alert", isSecurity: true, maximumAttempts: 2)
}

func settings(_ text: String) throws -> DeliverySettings {
  let settings = Settings(try INIFile(text: text, path: "pacer.conf").entries)
  let result = try DeliverySettings(settings)
  try settings.refuseUnread()
  return result
}

/// The text of the error that `body` throws, or nothing.
func complaint(_ body: () throws -> Any) -> String {
  do {
    _ = try body()
    return ""
  } catch {
    return "\(error)"
  }
}

/// Answers from its script, and accepts once that has run out.
final class ScriptedProvider: Provider, Sendable {
  private let state: Mutex<(script: [SendResult], seen: [OutgoingMessage])>
  /// When set, each send announces itself and then waits for the gate to close.
  let gate: Mailbox<Void>?
  let arrivals = Mailbox<Void>()

  init(_ script: [SendResult], isGated: Bool) {
    state = Mutex((script, []))
    gate = isGated ? Mailbox() : nil
  }

  var seen: [OutgoingMessage] { state.withLock { $0.seen } }

  func send(_ outgoing: OutgoingMessage) -> SendResult {
    arrivals.post(())
    _ = gate?.take()
    return state.withLock {
      $0.seen.append(outgoing)
      return $0.script.isEmpty ? .sent("250 ok") : $0.script.removeFirst()
    }
  }
}

/// Does as the message's own values say.
struct ValuesCheck: SendCheck {
  func forgetPushToken(_ token: String, in db: Transaction) {}

  func subjectID(_ key: SubjectKey?, orOwnerOf address: String?, in db: Transaction) -> String? {
    nil
  }
  func secondSubject(of message: QueuedMessage) -> String? { nil }

  func verdict(on message: QueuedMessage, in db: Transaction) throws -> Verdict {
    if let reason = message.values["fail"].string { throw Failure.work(reason) }
    if let reason = message.values["drop"].string { return .drop(reason: reason) }
    if let until = try message.values["hold"].string.map(Instant.init(parsing:)), db.now < until {
      return .hold(until: until, reason: "quiet hours")
    }
    return .send(Recipient(address: message.address ?? "sara@example.com", name: "Sara"))
  }

  func adminAddresses(in db: Transaction) throws -> [EmailAddress] {
    [try EmailAddress(parsing: "admin@example.com")]
  }
}

/// A real store on a fake clock, with a dispatcher.
final class Bench {
  let start = Instant(milliseconds: 1_801_440_000_000)
  let folder: String
  let clock: FakeClock
  let store: Store
  let provider: ScriptedProvider
  let delivery: Delivery
  let dispatcher: Dispatcher
  let scheduler: Scheduler

  static let migrations = Migrations(folders: [
    Engine.files, Delivery.files,
    ["migrations/2/subjects.sql": "CREATE TABLE pacer_subjects (key INTEGER PRIMARY KEY, id TEXT)"],
  ])

  init(
    _ script: [SendResult]? = [], config: String = "", subject: SubjectKey? = nil,
    isGated: Bool = false
  ) throws {
    folder = try Files.makeTemporaryFolder()
    clock = FakeClock(start)
    store = try StoreLocation(path: folder + "/pacer.db", migrations: Self.migrations, clock: clock)
      .initialise(sandbox: true)
      .store
    provider = ScriptedProvider(script ?? [], isGated: isGated)
    let files = [
      "notice.message": "[en]\nSubject: Notice\n\nHello {name}",
      "alert.message": "[en]\nSubject: Alert\n\nLocked",
      "link.message": "[en]\nSubject: Link\n\nOpen {link}",
    ]
    let texts = MessageTexts(folders: [files])
    delivery = Delivery(
      settings: try settings(config), texts: texts, key: .random(), check: ValuesCheck(),
      defaultFolder: folder + "/mail", isSandbox: true)
    let context = SchedulerContext(store: store, wakeup: try Wakeup(), subject: subject)
    dispatcher = delivery.dispatcher(in: context, provider: script == nil ? nil : provider)
    let work: Work = .activity { [delivery] in delivery.dispatcher(in: $0, provider: nil) }
    let job = JobDefinition(name: Delivery.job, description: "", isEnabled: true, work: work)
    scheduler = Scheduler([dispatcher], in: context, jobs: [job])
  }

  deinit { try? Files.remove(folder) }

  func queue(_ message: Message = Message(.notice, to: nil), times: Int = 1) throws {
    try store.write { db in
      for _ in 0..<times { try delivery.outbox.queue(message, in: db) }
    }
  }

  @discardableResult
  func settle(at time: Instant? = nil) throws -> Instant? {
    if let time { clock.set(time) }
    return try scheduler.settleAll()
  }

  func run(_ sql: SQL) throws { _ = try store.write { try $0.run(sql) } }

  func column(_ sql: SQL) throws -> [String] {
    try store.read { try $0.all(sql, as: \.untyped) }.map { $0.fields[0].value.plainText }
  }

  func states() throws -> [String] { try column("SELECT state FROM pacer_outbox ORDER BY key") }

  func outcomes() throws -> [String] { try column("SELECT outcome FROM pacer_outbox_attempts") }
}

/// The compiled-in texts, with an admin's files over them. Throws if one is set aside.
func texts(_ files: [(path: String, text: String)] = []) throws -> MessageTexts {
  var texts = MessageTexts(folders: [])
  for (path, text) in files { try texts.add(.success(text), from: path) }
  if let fault = texts.faults.values.first { throw fault }
  return texts
}
