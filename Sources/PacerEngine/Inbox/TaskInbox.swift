import PacerStore
import PacerSystem
import PacerTime

/// Adds, moves or cancels one task of a job.
struct TaskInbox: Inbox {
  let name: InboxName = "tasks"
  let catalog: JobCatalog

  func apply(_ entry: InboxEntry, in db: Transaction) throws {
    let queue: RunQueue = try queue(named: entry.required("job"), in: db)
    let request = try TaskRequest(
      entry.value("action") ?? .add, at: entry.instant("run_at"), payload: entry.value("payload"),
      key: entry.key("unique_key"))
    try queue.apply(request, in: db)
  }

  /// Another process may have the file of a job that only the store knows.
  private func queue(named text: String, in db: Transaction) throws -> RunQueue {
    let name = JobName(rawValue: text)
    guard catalog[name] == nil else { return try catalog.queue(named: text) }
    if try db.jobStates.knows(name) { return catalog.queue(ofAny: name) }
    let guess: String? = nearestName(to: text, among: catalog.jobs.map(\.name.rawValue))
    throw Failure.input(
      "unknown job \(text.quoted)",
      remedy: (guess.map { "Did you mean '\($0)'? " } ?? "")
        + "If its file is new, reload Pacer and run 'pacer inbox retry'.")
  }
}
