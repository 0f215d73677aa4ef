import PacerEngine
import PacerStore
import PacerSystem

/// Runs that an admin's own process has reserved, and waits for.
struct AttendedRuns {
  private let keys: [RunKey]
  private let scheduler: Scheduler
  private let signals: Signals

  init(_ keys: [RunKey], scheduler: Scheduler, signals: Signals) {
    self.keys = keys
    self.scheduler = scheduler
    self.signals = signals
  }

  private var store: Store { scheduler.workplace.store }

  /// Fails if any run does not succeed.
  func see(through call: Call, isBackfill: Bool) throws {
    let runs: [Run] = try finish(as: call.actor)
    let lines: [String] = runs.map { run in
      let occasion: String = isBackfill ? " for \(run.scheduledAt)" : ""
      let result: String = run.result?.printable ?? ""
      return "\(run.job)\(occasion) \(run.state.rawValue): \(result) (run \(run.key))"
    }
    if call.wantsJSON {
      let details: [JSON] = try store.read { db in try keys.map(db.runs.detail) }
      try Output.line((isBackfill ? details.json : details.first.json).text)
    }
    let failures: Int = runs.count { $0.state != .succeeded }
    if failures > 0 && !isBackfill { throw Failure.work(lines.joined()) }
    Output.note(lines.joined(separator: "\n").nonEmpty ?? "No scheduled time is left to fill in.")
    if failures > 0 {
      throw Failure.work("\(failures) of \(runs.count.counting("run")) did not succeed")
    }
  }

  private func finish(as actor: Actor) throws -> [Run] {
    let sleeper: Sleeper = Sleeper(store: store)
    while true {
      try sleeper.mark()
      try scheduler.settleAll(stoppingOn: signals)
      let runs: [Run] = try store.read { db in try keys.map(db.runs.get) }
      let unfinished: [Run] = runs.filter { !$0.state.isFinished }
      if unfinished.isEmpty { return runs }
      guard scheduler.isShuttingDown else {
        // Another process has the job's one slot.
        try sleeper.sleep(for: nil, orUntil: [signals.descriptor])
        continue
      }
      try store.write { db in for run in unfinished { try db.runs.cancel(run.key, by: actor) } }
    }
  }
}
