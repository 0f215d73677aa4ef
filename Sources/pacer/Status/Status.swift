import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// How things stand, at a cost that does not grow with the number of members.
struct Status {
  struct Report: Record {
    struct DaemonState: Record {
      let running: Bool
      let pid: Int?
      let heartbeatSecondsAgo: Int?
    }

    struct InboxCounts: Record {
      let waiting: Int
      let rejected: Int
    }

    let store: String
    let format: Int
    let sandbox: Bool
    let demo: Bool
    let now: Instant
    let fakeClock: Bool
    let members: Int
    let setAside: Int
    let daemon: DaemonState
    let channels: ChannelSummaries
    let outbox: OutboxSummary
    let jobs: [JobReport]
    var problems: [String] = []
    let clockHeld: Bool
    /// The jobs that a gap keeps from starting. They are not overdue.
    let waitingAfterGap: [JobName]
    let inbox: InboxCounts
  }

  let daemon: Heartbeat?
  private(set) var report: Report
  private(set) var problems: [Finding] = []

  /// `tryingLock` also tests the write lock, which can take seconds. The daemon's API skips that,
  /// since `/readyz` already reports a stall.
  init(of runtime: Runtime, tryingLock: Bool = false) throws {
    let store: Store = runtime.store
    let lock: [Finding] = tryingLock ? Finding.all(aboutLockOf: store) : []
    let daemon: Heartbeat? = try Heartbeat(of: store)
    let jobs: [JobReport] = try runtime.catalog.report(from: store)
    let clock: ClockState = try store.clockState()
    self.daemon = daemon
    report = try store.read { db in
      let holds = try Holds(in: db)
      return try Report(
        store: store.location.path, format: store.location.migrations.latest,
        sandbox: runtime.isSandbox,
        demo: db.get(.isDemo) == true, now: db.now, fakeClock: db.get(.fakeNow) != nil,
        members: Members.count(in: db), setAside: db.setAside.count(),
        daemon: .init(
          running: daemon != nil, pid: daemon.map { Int($0.process.pid) },
          heartbeatSecondsAgo: daemon?.age.wholeSeconds),
        channels: runtime.product.delivery.summaries, outbox: db.outbox.summary(), jobs: jobs,
        clockHeld: clock.hold != nil,
        waitingAfterGap: runtime.catalog.jobs.filter { holds.endOfWait(for: $0) != nil }.map(
          \.name),
        inbox: .init(waiting: db.arrivals.count(.waiting), rejected: db.arrivals.count(.rejected)))
    }
    let parts: [[Finding]] = try [
      clock.hold.map { [Finding("clock", failing: $0)] } ?? [], lock,
      Finding.all(aboutSetupOf: runtime, daemon: daemon), jobProblems(in: runtime),
      Finding.all(aboutWorkStuckIn: runtime), setAsideRows(in: store),
      deliveryProblems(in: runtime), overduePurges(in: store),
      inboxProblems(idleFor: clock.lead), unfinishedBackfills(in: store), daemonProblems,
    ]
    problems = parts.flatMap { $0 }
    report.problems = problems.map(\.sentence)
  }

  var text: String {
    let label: String = report.demo ? " (DEMO)" : report.sandbox ? " (sandbox)" : ""
    let (inbox, outbox): (Report.InboxCounts, OutboxSummary) = (report.inbox, report.outbox)
    let facts: JSON = [
      "Store": report.store + label,
      "Time": "\(report.now)" + (report.fakeClock ? " (fake clock)" : ""),
      "Daemon": daemon.map { "running, pid \($0.process.pid)" } ?? "not running",
      "Members": report.members.grouped, "Mail": report.channels.email, "SMS": report.channels.sms,
      "WhatsApp": report.channels.whatsapp, "Push": report.channels.push,
      "Inbox": "\(inbox.waiting.grouped) waiting, \(inbox.rejected.grouped) rejected",
      "Outbox": "\(outbox.waiting.grouped) waiting, \(outbox.sending.grouped) sending, "
        + "\(outbox.dead.grouped) dead",
      "Next": nextWork,
    ]
    let verdict: String =
      problems.isEmpty
      ? "Nothing needs attention." : problems.map { "! \($0.sentence)" }.joined(separator: "\n")
    return Outline.render(facts) + "\n\n" + verdict
  }

  private var nextWork: String {
    let coming: [(job: JobName, at: Instant)] = report.jobs.filter { $0.state == .active }
      .compactMap { job in job.nextDueAt.map { (job.name, $0) } }
    return coming.min { $0.at < $1.at }.map { "\($0.job) at \($0.at)" } ?? "nothing is scheduled"
  }
}
