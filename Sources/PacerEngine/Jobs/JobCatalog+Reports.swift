import PacerStore
import PacerSystem
import PacerTime

package struct JobReport: Record {
  package enum State: String, Choice {
    case active, paused, disabled
    case setAside = "set aside"

    package static let noun: String = "state"
  }

  package let name: JobName
  let description: String
  package let state: State
  package let when: String
  let schedule: String?
  package let nextDueAt: Instant?
  package let lastRun: RunSummary?
  /// How many of its rows.
  package let setAside: Int
  package let builtIn: Bool
  /// The end of its pause, if that has one.
  package let pausedUntil: Instant?
  /// Its latest runs, if they were asked for.
  @Omitted package var recent: [RunSummary]? = nil
}

extension JobCatalog {
  /// Each job with its state, its last run and its next due time.
  package func report(from store: Store) throws -> [JobReport] {
    let context = SchedulerContext(store: store, wakeup: try Wakeup())
    return try store.read { db in
      let pauses: Pauses = try db.jobStates.pauses()
      return try jobs.map { job in
        var (due, isUnfit): (Instant?, Bool) = (nil, false)
        if job.isRunnable { due = try nextDue(of: job, in: context, in: db) }
        switch try (job.isEnabled ? job.rule : nil).map({ try bind($0, in: db) }) {
        case .success(let bound) where job.isRunnable: due.lower(to: try bound.deadlines.earliest())
        case .failure: isUnfit = true
        default: break
        }
        let state: JobReport.State =
          if job.fault != nil || isUnfit { .setAside } else {
            !job.isEnabled ? .disabled : pauses.contains(job.name) ? .paused : .active
          }
        return JobReport(
          name: job.name, description: job.description, state: state,
          when: job.whenInWords, schedule: job.timetable?.written,
          nextDueAt: due,
          lastRun: try db.runs.last(of: job.name), setAside: try db.setAside.count(job: job.name),
          builtIn: job.isBuiltIn,
          pausedUntil: pauses.end(of: job.name).flatMap { $0 < .latest ? $0 : nil })
      }
    }
  }

  /// For each job but the outbox, the rows or queued runs whose time has passed.
  package func overdue(in db: Transaction) throws -> [(job: JobName, count: Int)] {
    try jobs.compactMap { job in
      switch job.work {
      case .deadlines(let deadlines): (job.name, try deadlines.overdue(in: db))
      case .inbox(let inboxes): (job.name, try InboxJob(inboxes).overdue(in: db))
      case .action, .rule:
        (
          job.name,
          try db.count(
            "SELECT count(*) FROM pacer_runs WHERE \(queue(of: job).queued) AND run_at <= \(db.now)"
          ) + (job.rule.flatMap { _ in try deadlines(of: job.name, in: db) }?.countDue() ?? 0)
        )
      case .activity: nil
      }
    }
  }

  /// Of a rule, only its runs.
  func nextDue(of job: JobDefinition, in context: SchedulerContext, in db: Transaction) throws
    -> Instant?
  {
    guard !job.isSweep || job.rule != nil else {
      return try activity(job, in: context).nextDue(in: db)
    }
    var due: Instant? = try queue(of: job).nextStart(in: db)
    guard let timetable = job.timetable else { return due }
    let cursor: ScheduleCursor = try db.jobStates.cursor(of: job.name)
    let move: Instant = cursor.nextMove(under: timetable)
    // The cursor of a new or edited schedule is due at once, but its first run is the next time
    // from now.
    due.lower(
      to: timetable.next(
        after: move == .earliest ? max(cursor.time, db.now - .milliseconds(1)) : cursor.time))
    return due
  }
}
