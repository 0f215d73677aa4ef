import PacerSystem
import PacerTime

/// How a job's runs are started, limited and retried.
package struct RunPolicy: Sendable {
  /// What becomes of scheduled times that passed while nothing was running.
  package enum Missed: String, Choice {
    case skip, once, all

    package static let noun: String = "missed-run policy"
  }

  /// What happens when a run falls due while the last is still going.
  package enum Overlap: String, Choice {
    case skip, queue, replace, allow

    package static let noun: String = "overlap policy"
  }

  package var missed: Missed = .once
  /// How late a run may start before it counts as missed.
  package var grace: Span = .minutes(2)
  /// The most scheduled runs that may wait, after an outage or behind a slow run.
  package var backlog: Int = 100
  package var overlap: Overlap = .skip
  package var concurrency: Int = 1
  package var locks: Set<LockName> = []
  /// Nil for none.
  package var timeout: Span? = .hours(1)
  package var retries: Int = 0
  package var backoff: Backoff = .init(first: .seconds(30), longest: .hours(1))
  package var jitter: Span = .zero
  package var alerts: AlertPolicy = .init()
  /// Whether its output goes to Pacer's log too. Nil leaves that to the settings.
  var writesToJournal: Bool?
  /// Whether a service key may add, move and cancel its tasks.
  package var allowsService: Bool = false
}

extension RunPolicy {
  static let spans: ClosedRange<Span> = .milliseconds(1)...(.days(30))

  /// Whether work for that time is too late to be done.
  func skips(_ time: Instant, at now: Instant) -> Bool { missed == .skip && now - time > grace }

  mutating func readLateness(_ job: SettingsSection) throws {
    missed = try job.value("Missed", default: missed)
    grace = try job.value("Grace", default: grace, in: Self.spans)
    backlog = try job.value("Backlog", default: backlog, in: 1...10_000)
  }

  init(_ job: SettingsSection, usualTimeout: Span?) throws {
    try readLateness(job)
    overlap = try job.value("Overlap", default: overlap)
    concurrency = try job.value("Concurrency", default: overlap == .allow ? 16 : 1, in: 1...64)
    locks = Set(try job.list("Lock"))
    timeout = try job.value("Timeout", default: TimeLimit(usualTimeout ?? timeout)).span
    retries = try job.value("Retries", default: retries, in: 0...1000)
    backoff = Backoff(
      first: try job.value("RetryDelay", default: backoff.first, in: Self.spans),
      longest: try job.value("LongestRetryDelay", default: backoff.longest, in: Self.spans))
    jitter = try job.value("Jitter", default: jitter, in: .zero...(.days(1)))
    alerts = try AlertPolicy(job)
    writesToJournal = try job.optional("Journal")
    allowsService = try job.value("AllowService", default: allowsService)
  }
}

/// A length of time, or `none`. systemd's word for that is `infinity`.
private struct TimeLimit: Parsable {
  let span: Span?

  init(_ span: Span?) { self.span = span }

  init(parsing text: String) throws {
    let isNone: Bool = ["none", "infinity"].contains(text.folded)
    span = isNone ? nil : try Span(parsing: text).within(RunPolicy.spans)
  }
}
