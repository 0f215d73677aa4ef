import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

struct CopyToSandboxCommand: Command {
  private static let anonymise: Option = .init(
    "anonymise", help: "Replace names and addresses, and leave out what is personal")

  let manual: Manual = .init(
    name: "sandbox", operands: ["FROM", "TO"],
    summary: "Copy a live store to a new sandbox, for staging",
    details: """
      The daemon and the app carry on meanwhile. The copy has the app's tables too, a key of its
      own, and a clock that stands at the present. Its API keys, sessions and links are revoked,
      and its waiting messages are dropped.
      """,
    options: [anonymise],
    examples: ["pacer sandbox /var/lib/pacer/pacer.db staging.db --anonymise"])

  func run(_ call: Call) throws {
    let signals = try Signals()
    let (from, to): (String, String) = (call.operands[0], call.operands[1])
    let now: Instant? = try call.arguments.value(.now)
    var arguments: Arguments = call.arguments
    arguments.values[Option.database.name] = [from]
    let configuration = try Configuration(arguments)
    let original: Store = try configuration.location.open(ifOlder: .accept)
    try original.refuseAsCopy(to)
    let copy = try ThrowawayCopy(of: original, log: original.log, checkStop: signals.checkStop)
    if let now { try copy.store.moveClock(to: now) }
    let fitness = Fitness(
      .fitness, settings: configuration.fitness, key: .random(), texts: configuration.texts)
    let unknown: [String]? = try copy.store.write { db in
      try KeyFile.forget(in: db)
      try db.set(.isDemo, to: nil)
      try StagingCopy(in: fitness.scope(db)).detach(by: call.actor)
      return call.arguments.has(Self.anonymise) ? try Anonymiser(in: fitness.scope(db)).run() : nil
    }
    try signals.checkStop()
    try copy.keep(as: to)
    let store: Store = try StoreLocation(path: to, migrations: original.location.migrations).open()
    let key: String = store.location.sidecar(".key")
    try KeyFile(at: key, of: store).establish(isNewStore: true)
    let time: Instant = try store.read(\.now)
    let caveat: String? = unknown.flatMap { tables in
      tables.isEmpty
        ? nil
        : "! In the app's own tables, only what Pacer knows as personal was replaced. "
          + "See to the rest of \(tables.map(\.printable).joined(separator: ", "))."
    }
    let lines: [String?] = [
      "Made the \(unknown == nil ? "" : "anonymised ")sandbox \(to), with its clock at \(time). "
        + "Its key is \(key).", caveat,
    ]
    try call.show(
      [
        "store": to, "key_file": key, "now": time, "anonymised": unknown != nil,
        "app_tables": unknown,
      ]
        as JSON, orText: lines.compactMap { $0 }.joined(separator: "\n"))
  }
}

/// Takes a sandbox's snapshot, or goes back to it.
struct SnapshotCommand: Command {
  static let take: SnapshotCommand = .init(
    "snapshot", summary: "Keep the whole of a sandbox as it is, to reset to", done: "Took"
  ) { try $0.take() }
  static let reset: SnapshotCommand = .init(
    "reset", summary: "Put a sandbox and its clock back as they were at the snapshot",
    done: "Went back to"
  ) { try $0.restoreWithoutMail() }

  let manual: Manual
  private let done: String
  private let act: @Sendable (Snapshot) throws -> Instant

  private init(
    _ verb: String, summary: String, done: String,
    act: @escaping @Sendable (Snapshot) throws -> Instant
  ) {
    manual = Manual(
      name: "sandbox \(verb)", summary: summary,
      details: "The app may keep the file open. Under a daemon, use POST /v1/admin/\(verb).",
      examples: ["pacer sandbox \(verb) --db test.db"])
    self.done = done
    self.act = act
  }

  func run(_ call: Call) throws {
    let location: StoreLocation = try Configuration(call.arguments).location
    let store: Store = try call.openStore {
      _ = try Snapshot(of: location.open())
      return try location.openAlone(
        orElse: "Stop it, or ask it with POST /v1/admin/\(manual.words[1]).")
    }
    let snapshot = try Snapshot(of: store)
    let now: Instant = try act(snapshot)
    try call.show(
      ["snapshot": snapshot.path, "now": now] as JSON,
      orText: "\(done) the snapshot \(snapshot.path). The clock stands at \(now).")
  }
}

extension Snapshot {
  /// A test must not find the mail of the one before it.
  func restoreWithoutMail() throws -> Instant {
    let now: Instant = try restore()
    try store.location.emptyOwnFolders()
    return now
  }
}

extension StoreLocation {
  /// Of job logs and mail. Not the configured mail folder, which another store may share.
  func emptyOwnFolders() throws {
    let logs: String = JobLogs.folder(of: self)
    for job in try Files.exists(logs) ? Files.names(in: logs) : [] {
      try Files.remove("\(logs)/\(job)")
    }
    let mail = MailFolder(sidecar("-mail"))
    for id in try mail.messageIDs() { try mail.remove(id) }
  }
}
