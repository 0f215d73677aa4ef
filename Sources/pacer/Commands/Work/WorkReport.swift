import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// What was done to the store while `tick` or `run` worked on it.
struct WorkReport {
  private let now: Instant
  private let jobs: [JSON]
  private let problems: [String]

  init(of store: Store, during work: () throws -> Void) throws {
    let (lastRun, lastEvent, setAside): (RunKey, EventKey, Int) = try store.read {
      (try $0.runs.latest(), try $0.events.latest(), try $0.setAside.count())
    }
    try work()
    (now, jobs, problems) = try store.read { db in
      var problems: [String] = try db.events
        .page(after: lastEvent, matching: .init(type: "job.failed"), limit: 20)
        .map { "\($0["data"]["job"].forPeople) failed: \($0["data"]["result"].forPeople)" }
      let added: Int = try db.setAside.count() - setAside
      if added > 0 { problems.append("\(added.counting("row")) set aside") }
      return (db.now, try db.runs.totals(after: lastRun), problems)
    }
  }

  /// Fails if any of the work did.
  func show(to call: Call, quietly: Bool = false) throws {
    let lines: [String] = jobs.map { job in
      let amount: String? = job["items"].int?.counting("item")
      return "\(job["job"].forPeople): \(amount ?? (job["runs"].int ?? 0).counting("run"))"
    }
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
