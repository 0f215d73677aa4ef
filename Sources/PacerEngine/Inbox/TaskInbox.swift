import PacerStore
import PacerSystem
import PacerTime

/// Queues one run of a job. A repeated unique key adds nothing.
struct TaskInbox: Inbox {
  let name: InboxName = "tasks"
  let catalog: JobCatalog

  func apply(_ entry: InboxEntry, in db: Transaction) throws {
    _ = try catalog.queue(named: entry.required("job")).addTask(
      at: entry.instant("run_at"), payload: entry.value("payload"),
      uniqueKey: entry.key("unique_key"), in: db)
  }
}
