import PacerStore
import PacerSystem
import PacerTime

/// One occasion on which a job worked, or is going to.
package struct Run: Sendable {
  package enum Trigger: String, Choice, Storable {
    case deadline, schedule, manual, task, after, backfill
    case onFailure = "on_failure"

    package static let noun: String = "trigger"
  }

  package enum State: String, Choice, Storable {
    case queued, running, succeeded, failed, cancelled, skipped

    package static let noun: String = "state"

    package var isFinished: Bool { self != .queued && self != .running }
  }

  package let key: RunKey
  package let job: JobName
  package let trigger: Trigger
  package let state: State
  package let scheduledAt: Instant
  package let attempt: Int
  /// The attempts that count against the job's `Retries=`.
  package let countedAttempts: Int
  /// The attempts in a row that were interrupted, and how many of those by a process's death.
  let interruptions: Int
  let deaths: Int
  /// What the job's file gave when this attempt began; nil for no retry.
  let plannedRetryDelay: Span?
  /// Whether an admin's own process is running it, and waiting for its end.
  var isReserved: Bool = false
  /// JSON text, exactly as it was given.
  package let payload: String?
  package let result: String?
  let uniqueKey: String?

  init(row: Row) throws {
    key = try row["id"]
    job = try row["job"]
    trigger = try row["trigger"]
    state = try row["state"]
    scheduledAt = try row["scheduled_at"]
    attempt = try row["attempt"]
    countedAttempts = try attempt - row["forgiven_attempts"]
    interruptions = try row["interruptions"]
    deaths = try row["deaths"]
    plannedRetryDelay = (try row["retry_delay"] as Int?).map(Span.milliseconds)
    payload = try row["payload"]
    result = try row["result"]
    uniqueKey = try row["unique_key"]
  }
}

/// A run as it is listed.
package struct RunSummary: Record {
  package let id: RunKey
  package let job: JobName
  package let trigger: Unchecked<Run.Trigger>
  package let state: Unchecked<Run.State>
  package let scheduledAt: Instant
  package let runAt: Instant?
  package let startedAt: Instant?
  package let finishedAt: Instant?
  package let attempts: Int64
  package let items: Int64?
  package let result: String?
}

package struct RunDetail: Record {
  struct RunAttempt: Record {
    let attempt: Int64
    let state: String
    let startedAt: Instant
    let finishedAt: Instant
    let result: String
    let exitStatus: Int64?
    let output: String
  }

  @Inline package var summary: RunSummary
  let uniqueKey: String?
  let payload: JSON
  let history: [RunAttempt]
  /// The end of what the attempt under way has printed so far.
  @Omitted var output: String? = nil
}
