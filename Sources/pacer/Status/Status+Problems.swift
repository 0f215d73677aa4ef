import PacerDelivery
import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem
import PacerTime

/// What needs attention, each with its remedy.
extension Status {
  /// Longer than a minute, so that a store driven by cron is not always behind.
  private static let overdueAfter: Span = .minutes(2)

  func jobProblems(in runtime: Runtime) throws -> [Finding] {
    let deadTasks: [JobName: Int] = Dictionary(
      try runtime.store.read { try $0.runs.deadTasks() }, uniquingKeysWith: +)
    let withoutFile: [JobName] = deadTasks.keys.filter { runtime.catalog[$0] == nil }.sorted()
    func deadTasksOf(_ job: JobName) -> Finding? {
      deadTasks[job].map {
        .warn(
          "jobs", "\(job) has \($0.counting("task")) that failed for good",
          remedy: "See 'pacer tasks list --job \(job) --state failed'.")
      }
    }
    let (pauses, troubles): (Pauses, [JobHealth.OpenTrouble]) = try runtime.store.read {
      (try $0.jobStates.pauses(), try $0.jobHealth.troubles())
    }
    func isHeldWithAll(_ job: JobReport) -> Bool {
      pauses.contains(job.name) && pauses.byName[job.name] == nil
    }
    let held: [JobReport] = report.jobs.filter(isHeldWithAll)
    let pause: Finding? = held.first.map {
      .warn(
        "jobs", "\(held.count.counting("job is", plural: "jobs are")) paused\(Self.end(of: $0))",
        remedy: "Run 'pacer resume --all'.")
    }
    let own: [Finding] = report.jobs.flatMap { job -> [Finding] in
      let first: Finding? = isHeldWithAll(job) ? nil : problem(with: job) ?? deadTasksOf(job.name)
      let open: [JobHealth.OpenTrouble] = troubles.filter {
        $0.job == job.name && job.state != .disabled
      }
      return ([first] + open.map(Self.problem)).compactMap { $0 }
    }
    return [pause].compactMap { $0 } + own + withoutFile.compactMap(deadTasksOf)
  }

  private static func end(of job: JobReport) -> String {
    job.pausedUntil.map { " until \($0)" } ?? ""
  }

  /// A failure is reported from the last run.
  private static func problem(_ open: JobHealth.OpenTrouble) -> Finding? {
    let words: String? =
      switch open.trouble {
      case .failed: nil
      case .missed: "has had a time skipped, and no success since"
      case .slow: "has run past its WarnAfter, and had no success since"
      case .stale: "has had no success within its StaleAfter"
      }
    return words.map { .warn("jobs", "\(open.job) \($0)", remedy: "See 'pacer runs \(open.job)'.") }
  }

  func setAsideRows(in store: Store) throws -> [Finding] {
    try store.read { try $0.setAside.list(limit: 5) }.map {
      .warn(
        "set-aside",
        "\($0.job) set aside a row\($0.member.map { " of member \($0.printable)" } ?? ""): "
          + $0.reason.printable,
        remedy: "Mend it, then run 'pacer run \($0.job)'.")
    }
  }

  func overduePurges(in store: Store) throws -> [Finding] {
    let count: Int = try store.read { try $0.countOverduePurges() }
    guard count > 0 else { return [] }
    return [
      .warn(
        "jobs", "\(count.counting("purge is", plural: "purges are")) unfinished after two hours",
        remedy: "End the app's long read or restart Litestream, and let account-purge run.")
    ]
  }

  func deliveryProblems(in runtime: Runtime) throws -> [Finding] {
    let delivery: Delivery = runtime.product.delivery
    var problems: [Finding] = report.outbox.outages.filter { delivery.isInUse($0.route) }.map {
      .fail(
        "channels",
        "\($0.route.rawValue.printable) is down since \($0.beganAt): \($0.reason.printable)",
        remedy: "Check the provider and its settings. Without a failover, messages wait.")
    }
    if report.outbox.dead > 0 {
      problems.append(
        .warn(
          "outbox", "\(report.outbox.dead.counting("message")) could not be delivered",
          remedy: "See 'pacer outbox --state dead'."))
    }
    return try problems
      + runtime.store.read(delivery.webhooks.disabled).map {
        .warn(
          "webhooks", "The subscriber \($0.name) answered 410 Gone",
          remedy: "Mend it, then run 'pacer webhooks enable \($0.name)'.")
      }
  }

  /// Inbox rows have no arrival time, so `idle`, the time since the store last noted the clock, is
  /// what shows that nothing is applying them.
  func inboxProblems(idleFor idle: Span) -> [Finding] {
    let inbox: Report.InboxCounts = report.inbox
    var problems: [Finding] = []
    if inbox.rejected > 0 {
      problems.append(
        .warn(
          "inbox", "The inbox holds \(inbox.rejected.counting("rejected row"))",
          remedy: "See 'pacer inbox'."))
    }
    let isUnattended: Bool = daemon == nil && !report.clockHeld && idle > .hours(2)
    if inbox.waiting > 0, isUnattended {
      problems.append(
        .fail(
          "inbox",
          "The inbox holds \(inbox.waiting.counting("row")), "
            + "and nothing has run for \(idle.rounded)",
          remedy: "Run 'pacer serve' or 'pacer tick'."))
    }
    return problems
  }

  /// A daemon carries them on by itself.
  func unfinishedBackfills(in store: Store) throws -> [Finding] {
    try (daemon == nil ? store.read(store.location.migrations.unfinishedBackfills) : []).map {
      .warn(
        "store", "The upgrade's backfill \($0) is unfinished",
        remedy: "Run 'pacer serve' or 'pacer tick'.")
    }
  }

  var daemonProblems: [Finding] {
    guard let daemon, daemon.age > Heartbeat.stalledAfter else {
      return daemon?.lacksAPI == true ? [Finding("api", failing: Failure.apiAddressTaken)] : []
    }
    return [
      .fail("daemon", "The daemon has been silent for \(daemon.age.rounded)", remedy: "Restart it.")
    ]
  }

  private func problem(with job: JobReport) -> Finding? {
    let name: JobName = job.name
    if job.state == .paused {
      return .warn(
        "jobs", "\(name) is paused\(Self.end(of: job))", remedy: "Run 'pacer resume \(name)'.")
    }
    let isHeld: Bool = report.clockHeld || report.waitingAfterGap.contains(name)
    if let due = job.nextDueAt, report.now - due > Self.overdueAfter, !isHeld {
      return .fail(
        "jobs", "\(name) is \((report.now - due).rounded) overdue",
        remedy: daemon == nil
          ? "Run 'pacer serve' or 'pacer tick'."
          : "See the daemon's log, and reload it if the job's file is new.")
    }
    guard let last = job.lastRun, last.state.value == .failed else { return nil }
    return .warn(
      "jobs", "\(name) failed: \(last.result.json.forPeople)",
      remedy: "See 'pacer runs show \(last.id)'.")
  }
}
