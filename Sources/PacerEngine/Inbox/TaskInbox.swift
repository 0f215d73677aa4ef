import PacerStore
import PacerSystem
import PacerTime

/// Queues one run of a job. A repeated unique key adds nothing.
struct TaskInbox: Inbox {
  let name: InboxName = "tasks"
  let catalog: JobCatalog

  func apply(_ entry: InboxEntry, in db: Transaction) throws {
    _ = try queue(named: entry.required("job"), in: db).addTask(
      at: entry.instant("run_at"), payload: entry.value("payload"),
      uniqueKey: entry.key("unique_key"), in: db)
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
