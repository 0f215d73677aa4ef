import PacerStore
import PacerSystem
import PacerTime

/// Telling of a job's troubles once each, and of their end.
extension RunQueue {
  /// A failure is told again, and a recovery told at all, at most this often. So a thousand failing
  /// tasks are one mail, and a job that comes and goes is a few.
  private static let quietPeriod: Span = .hours(1)

  /// `facts` go into the event and the alert. `output` is asked for only if anyone is to be told.
  func raise(
    _ trouble: Trouble, run: RunKey?, dueAt: Instant, _ facts: JSON, in db: Transaction,
    output: () throws -> String
  ) throws {
    let toldAt: Instant? = try db.jobHealth.troubles(of: job.name)
      .first { $0.trouble == trouble }?.toldAt
    let facts: JSON = (["job": job.name, "run": run] as JSON).merging(facts)
    try db.jobHealth.planRecovery(of: job.name, at: nil)
    if toldAt == nil || trouble == .failed {
      try db.events.record(trouble.event, about: nil, dueAt: dueAt, facts)
    }
    if let toldAt, trouble != .failed || (.zero..<Self.quietPeriod).contains(db.now - toldAt) {
      return
    }
    try db.jobHealth.open(trouble, of: job.name, run: run)
    guard job.policy.alerts.occasions != .none else { return }
    let more: JSON = ["scheduled_at": dueAt, "output": try output().uncoloured.lastLines.nonEmpty]
    try tell(.trouble(trouble), facts.merging(more), in: db)
  }

  func tell(of run: Run, printing output: String, in db: Transaction) throws {
    guard job.policy.alerts.occasions == .output, !output.isEmpty else { return }
    let text: String = output.uncoloured
    try tell(.output, ["run": run.key, "scheduled_at": run.scheduledAt, "output": text], in: db)
  }

  func noteSuccess(in db: Transaction) throws {
    guard try !db.jobHealth.troubles(of: job.name).isEmpty,
      try !db.runs.going(of: job.name).contains(where: \.isSlow)
    else { return }
    let earliest: Instant =
      try (db.jobHealth.standing(of: job.name)?.recoveredAt ?? .earliest) + Self.quietPeriod
    try earliest > db.now ? db.jobHealth.planRecovery(of: job.name, at: earliest) : recover(in: db)
  }

  func recover(in db: Transaction) throws {
    let facts: JSON = [
      "job": job.name, "troubles": try db.jobHealth.troubles(of: job.name).map(\.trouble),
      "succeeded_at": try db.jobHealth.standing(of: job.name)?.succeededAt ?? db.now,
    ]
    try db.jobHealth.close(troublesOf: job.name)
    try db.events.record(.jobRecovered, about: nil, facts)
    if job.policy.alerts.occasions != .none { try tell(.recovery, facts, in: db) }
  }

  /// What the job's oldest run under way has printed, or else its last run.
  func latestOutput(in db: Transaction) throws -> String {
    let run: RunKey? = try db.runs.going(of: job.name).first?.id ?? db.runs.last(of: job.name)?.id
    return try run.map { try catalog.services.logs.tail(of: db.runs.get($0), in: db) } ?? ""
  }

  private func tell(_ subject: JobAlert.Subject, _ facts: JSON, in db: Transaction) throws {
    // As a number, a run's id would be worded in the reader's own digits.
    let common: JSON = [
      "job": job.name, "host": Environment.hostName, "run": facts["run"].plainText.nonEmpty,
    ]
    let alert = JobAlert(
      subject: subject, recipients: job.policy.alerts.recipients, values: facts.merging(common))
    try catalog.services.alerts?.queue(alert, in: db)
  }
}

extension String {
  /// Without a terminal's codes for colours and the cursor, which mail would show as digits.
  fileprivate var uncoloured: String {
    split(separator: "\u{1B}[", omittingEmptySubsequences: false).enumerated().map { index, part in
      index == 0 ? part : part.drop { "0123456789;?".contains($0) }.dropFirst()
    }.joined()
  }

  /// Enough to show what went wrong, and little enough for a chat message.
  fileprivate var lastLines: String {
    String(split(whereSeparator: \.isNewline).suffix(30).joined(separator: "\n").suffix(2500))
  }
}
