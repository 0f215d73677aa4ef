import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// What was done to the store while `tick` or `run` worked on it.
struct WorkReport {
  private let now: Instant
  private let jobs: [WorkDone]
  private let problems: [String]

  init(of store: Store, during work: () throws -> [WorkDone]) throws {
    let (lastEvent, setAside): (EventKey, Int) = try store.read {
      (try $0.events.latest(), try $0.setAside.count())
    }
    jobs = try work()
    (now, problems) = try store.read { db in
      var problems: [String] = try db.events
        .page(after: lastEvent, matching: .init(type: .jobFailed), limit: 20)
        .map { "\($0.data["job"].forPeople) failed: \($0.data["result"].forPeople)" }
      let added: Int = try db.setAside.count() - setAside
      if added > 0 { problems.append("\(added.counting("row")) set aside") }
      return (db.now, problems)
    }
  }

  /// Fails if any of the work did.
  func show(to call: Call, quietly: Bool = false, wasStopped: Bool = false) throws {
    var lines: [String] = jobs.map {
      "\($0.job): \($0.items?.counting("item") ?? $0.runs.counting("run"))"
    }
    if wasStopped { lines.append("Stopped. The next tick does what is left.") }
    if !quietly {
      try call.show(
        ["now": now, "jobs": jobs, "problems": problems] as JSON,
        orText: lines.joined(separator: "\n").nonEmpty ?? "Nothing was due at \(now).")
    }
    guard problems.isEmpty else {
      throw Failure.work(problems.joined(separator: "; "), remedy: "See 'pacer status'.")
    }
  }
}
