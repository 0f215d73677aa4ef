import PacerDelivery
import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem
import PacerTime

/// How things stand, at a cost that does not grow with the number of members.
struct Status: JSONValue {
  let now: Instant
  let daemon: Heartbeat?
  private(set) var problems: [Finding] = []
  private let store: JSON
  private let jobs: [JSON]
  private let outbox: JSON
  private let inbox: JSON
  private let channels: JSON
  private let hold: Failure?
  /// The jobs that a gap keeps from starting. They are not overdue.
  private let waiting: [String]

  /// Longer than a minute, so that a store driven by cron is not always behind.
  private static let overdueAfter: Span = .minutes(2)

  /// The daemon's own threads do not wait for the lock; `/readyz` tells of it.
  init(of session: Session, tryingLock: Bool = false) throws {
    let lock: [Finding] = tryingLock ? Finding.all(aboutLockOf: session.store) : []
    let location: StoreLocation = session.store.location
    daemon = try Heartbeat(of: session.store)
    jobs = try session.catalog.report(from: session.store)
    channels = session.product.delivery.summaries
    let clock: ClockState = try session.store.clockState()
    hold = clock.hold
    let holds: Holds = try session.store.read(Holds.init)
    waiting = session.catalog.jobs.filter { holds.endOfWait(for: $0) != nil }.map(\.name.rawValue)
    inbox = try session.store.read { db in
      ["waiting": try db.arrivals.count(.waiting), "rejected": try db.arrivals.count(.rejected)]
    }
    let setAside: [JSON]
    (now, store, outbox, setAside) = try session.read { scope in
      let db: Transaction = scope.db
      let store: JSON = [
        "store": location.path, "format": Migrations.latest, "sandbox": session.isSandbox,
        "demo": try db.get(.isDemo) == true, "now": db.now,
        "fake_clock": try db.get(.fakeNow) != nil, "members": try scope.members.count(),
        "set_aside": try db.setAside.count(),
      ]
      return (db.now, store, try db.outbox.summary(), try db.setAside.list(limit: 5))
    }
    let deadTasks: [JobName: Int] = Dictionary(
      try session.store.read { try $0.runs.deadTasks() }, uniquingKeysWith: +)
    problems =
      try lock + Finding.all(aboutSetupOf: session, daemon: daemon)
      + jobs.compactMap { try problem(with: $0, deadTasks: deadTasks) }
      + deadTasks.filter { session.catalog[$0.key] == nil }.sorted { $0.key < $1.key }
      .map { Self.describe(deadTasks: $0.value, of: $0.key.rawValue) }
      + Finding.all(aboutWorkStuckIn: session) + setAside.map(Self.describe)
    if let hold { problems.insert(Finding("clock", failing: hold), at: 0) }
    problems += outbox["outages"].elements.map {
      .fail(
        "channels",
        "\($0["route"].forPeople) is down since \($0["began_at"].forPeople): "
          + $0["reason"].forPeople,
        remedy: "Check the provider and its settings. Messages wait, and are tried again.")
    }
    if let dead = outbox["dead"].int, dead > 0 {
      problems.append(
        .warn(
          "outbox", "\(dead.counting("message")) could not be delivered",
          remedy: "See 'pacer outbox --state dead'."))
    }
    problems += try session.store.read(session.product.delivery.webhooks.disabled).map {
      .warn(
        "webhooks", "The subscriber \($0.name) answered 410 Gone",
        remedy: "Mend it, then run 'pacer webhooks enable \($0.name)'.")
    }
    if let rejected = inbox["rejected"].int, rejected > 0 {
      problems.append(
        .warn(
          "inbox", "The inbox holds \(rejected.counting("rejected row"))",
          remedy: "See 'pacer inbox'."))
    }
    // Inbox rows have no date, but any scheduler would have noted the time since.
    if let count = inbox["waiting"].int, count > 0, daemon == nil, hold == nil,
      clock.lead > .hours(2)
    {
      problems.append(
        .fail(
          "inbox",
          "The inbox holds \(count.counting("row")), and nothing has run for \(clock.lead.rounded)",
          remedy: "Run 'pacer serve' or 'pacer tick'."))
    }
    if let daemon, daemon.age > Heartbeat.stalledAfter {
      problems.append(
        .fail(
          "daemon", "The daemon has been silent for \(daemon.age.rounded)", remedy: "Restart it."))
    }
  }

  var json: JSON {
    let process: JSON = [
      "running": daemon != nil, "pid": daemon.map { Int($0.process.pid) },
      "heartbeat_seconds_ago": daemon?.age.wholeSeconds,
    ]
    return store.merging([
      "daemon": process, "channels": channels, "outbox": outbox, "jobs": jobs,
      "problems": problems.map(\.sentence),
      "clock_held": hold != nil, "waiting_after_gap": waiting, "inbox": inbox,
    ])
  }

  var text: String {
    let label: String =
      store["demo"].bool == true ? " (DEMO)" : store["sandbox"].bool == true ? " (sandbox)" : ""
    let facts: JSON = [
      "Store": store["store"].plainText + label,
      "Time": "\(now)" + (store["fake_clock"].bool == true ? " (fake clock)" : ""),
      "Daemon": daemon.map { "running, pid \($0.process.pid)" } ?? "not running",
      "Members": (store["members"].int ?? 0).grouped,
      "Mail": channels["email"], "SMS": channels["sms"],
      "WhatsApp": channels["whatsapp"], "Push": channels["push"],
      "Inbox": inbox.fields.map { "\(($0.value.int ?? 0).grouped) \($0.name)" },
      "Outbox": ["waiting", "sending", "dead"].map { "\((outbox[$0].int ?? 0).grouped) \($0)" },
      "Next": nextWork,
    ]
    let verdict: String =
      problems.isEmpty
      ? "Nothing needs attention." : problems.map { "! \($0.sentence)" }.joined(separator: "\n")
    return Outline.render(facts) + "\n\n" + verdict
  }

  private var nextWork: String {
    let active: [JSON] = jobs.filter {
      $0["state"].string == "active" && $0["next_due_at"] != .null
    }
    guard let job = active.min(by: { $0["next_due_at"].plainText < $1["next_due_at"].plainText })
    else { return "nothing is scheduled" }
    return "\(job["name"].plainText) at \(job["next_due_at"].plainText)"
  }

  private func problem(with job: JSON, deadTasks: [JobName: Int]) throws -> Finding? {
    let name: String = job["name"].plainText
    if job["state"].string == "paused" {
      return .warn("jobs", "\(name) is paused", remedy: "Run 'pacer resume \(name)'.")
    }
    if let due = try job["next_due_at"].string.map(Instant.init(parsing:)),
      now - due > Self.overdueAfter, hold == nil, !waiting.contains(name)
    {
      return .fail(
        "jobs", "\(name) is \((now - due).rounded) overdue",
        remedy: daemon == nil
          ? "Run 'pacer serve' or 'pacer tick'."
          : "See the daemon's log, and reload it if the job's file is new.")
    }
    let last: JSON = job["last_run"]
    guard last["state"].string == Run.State.failed.rawValue else {
      return deadTasks[JobName(rawValue: name)].map { Self.describe(deadTasks: $0, of: name) }
    }
    return .warn(
      "jobs", "\(name) failed: \(last["result"].forPeople)",
      remedy: "See 'pacer runs show \(last["id"].text)'.")
  }

  private static func describe(deadTasks count: Int, of job: String) -> Finding {
    .warn(
      "jobs", "\(job) has \(count.counting("task")) that failed for good",
      remedy: "See 'pacer tasks list --job \(job) --state failed'.")
  }

  private static func describe(_ row: JSON) -> Finding {
    let job: String = row["job"].plainText
    return .warn(
      "set-aside",
      "\(job) set aside a row of member \(row["member"].forPeople): \(row["reason"].forPeople)",
      remedy: "Mend it, then run 'pacer run \(job)'.")
  }
}
