import PacerStore
import PacerSystem
import PacerTime

extension JobCatalog {
  /// Each job with its state, its last run and its next due time.
  package func report(from store: Store) throws -> [JSON] {
    let workplace: Workplace = Workplace(store: store, bell: try Bell())
    return try store.read { db in
      let paused: Set<JobName> = try db.jobStates.paused()
      return try jobs.map { job in
        let state: String =
          if job.fault != nil {
            "set aside"
          } else {
            !job.isEnabled ? "disabled" : paused.contains(job.name) ? "paused" : "active"
          }
        return [
          "name": job.name, "description": job.description, "state": state,
          "when": job.whenInWords, "schedule": job.timetable?.schedule.description,
          "next_due_at": job.isRunnable ? try nextDue(of: job, at: workplace, in: db) : nil,
          "last_run": try db.runs.last(of: job.name),
          "set_aside": try db.setAside.count(job: job.name),
        ]
      }
    }
  }

  /// For each job but the outbox, the rows or queued runs whose time has passed.
  package func overdue(in db: Transaction) throws -> [(job: JobName, count: Int)] {
    try jobs.compactMap { job in
      switch job.work {
      case .deadlines(let deadlines): (job.name, try deadlines.overdue(in: db))
      case .inbox(let inboxes): (job.name, try InboxJob(inboxes).overdue(in: db))
      case .action:
        (
          job.name,
          try db.count(
            "SELECT count(*) FROM pacer_runs WHERE \(queue(of: job).queued) AND run_at <= \(db.now)"
          )
        )
      case .activity: nil
      }
    }
  }

  func nextDue(of job: JobDefinition, at workplace: Workplace, in db: Transaction) throws
    -> Instant?
  {
    guard job.action != nil else { return try activity(job, at: workplace).nextDue(in: db) }
    var due: Instant? = try queue(of: job).nextStart(in: db)
    guard let timetable = job.timetable else { return due }
    let cursor: ScheduleCursor = try db.jobStates.cursor(of: job.name)
    let move: Instant = cursor.nextMove(under: timetable)
    // A schedule that has not been seen yet asks for a turn now, but its first run is later.
    due.lower(
      to: timetable.next(
        after: move == .earliest ? max(cursor.time, db.now - .milliseconds(1)) : cursor.time))
    return due
  }
}
