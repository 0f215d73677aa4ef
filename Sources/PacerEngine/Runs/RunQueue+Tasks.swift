import PacerStore
import PacerSystem
import PacerTime

/// What is asked of a job's task, by an inbox row, a request or a command.
package struct TaskRequest {
  package enum Action: String, Choice {
    /// Unless the key is taken.
    case add
    /// Gives the waiting task with the key this time. Without one, it adds a task.
    case move
    case cancel

    package static let noun: String = "action"
  }

  let action: Action
  let time: Instant?
  let delay: Span
  var payload: Payload?
  let key: String?

  package init(
    _ action: Action = .add, at time: Instant? = nil, after delay: Span? = nil,
    payload: Payload? = nil, key: String? = nil
  ) throws {
    guard action == .add || key != nil else {
      throw Failure.input(
        "there is no key of a task to \(action.rawValue)", remedy: "Give its key.")
    }
    (self.action, self.time, self.delay) = (action, time, delay ?? .zero)
    (self.payload, self.key) = (payload, key)
  }
}

/// With `created` false, it is the task that already had the unique key.
package struct AddedTask: Record {
  @Inline package var detail: RunDetail
  package let created: Bool
  package let moved: Bool
}

/// Runs that someone asks to have later.
extension RunQueue {
  /// Returns the task that has the request's key instead, if there is one.
  @discardableResult
  package func addTask(_ request: TaskRequest? = nil, in db: Transaction) throws -> RunKey {
    let task: RunKey? =
      try add(
        .task, scheduledAt: request?.time ?? db.now + (request?.delay ?? .zero),
        isRelative: request?.time == nil, payload: request?.payload?.text, uniqueKey: request?.key,
        in: db) ?? task(keyed: request?.key, in: db)?.key
    guard let task else { throw Failure.work("the task could not be added") }
    return task
  }

  /// By hand, and so after the inbox's rows about the same task.
  package func requestTask(_ request: TaskRequest, by actor: Actor, in db: Transaction) throws
    -> AddedTask
  {
    try applyWaitingRows(keyed: request.key, in: db)
    let earlier: Run? = try task(keyed: request.key, in: db)
    guard request.action != .cancel else {
      guard let earlier else {
        throw Failure.input("\(job.name) has no task with the key \((request.key ?? "").quoted)")
          .because(.missing)
      }
      try db.runs.cancel(earlier.key, by: actor)
      return AddedTask(detail: try db.runs.detail(of: earlier.key), created: false, moved: false)
    }
    let task: RunKey = try place(request, in: db)
    let isNew: Bool = task != earlier?.key
    let isMoved: Bool = !isNew && request.action == .move && earlier?.state == .queued
    if isNew || isMoved {
      try db.audit.record(isNew ? "task.add" : "task.move", on: "\(job.name) \(task)", by: actor)
    }
    return AddedTask(detail: try db.runs.detail(of: task), created: isNew, moved: isMoved)
  }

  /// For an inbox row. A task that is over, or never was, needs no cancelling.
  func apply(_ request: TaskRequest, in db: Transaction) throws {
    guard request.action == .cancel else {
      try place(request, in: db)
      return
    }
    guard let task = try task(keyed: request.key, in: db) else { return }
    _ = try db.runs.cancel(where: "id = \(task.key)", reason: "cancelled by the app")
  }

  /// Returns whether there were any.
  @discardableResult
  func applyWaitingRows(keyed key: String?, in db: Transaction) throws -> Bool {
    guard let key else { return false }
    return try InboxJob([TaskInbox(catalog: catalog)]).apply(
      """
      SELECT 'tasks' AS inbox, entry FROM pacer_inbox_tasks
      WHERE CAST(unique_key AS TEXT) = \(key) AND unique_key IS NOT NULL
        AND CAST(job AS TEXT) = \(job.name)
      """, in: db)
  }

  @discardableResult
  private func place(_ request: TaskRequest, in db: Transaction) throws -> RunKey {
    guard request.action == .move, let task = try task(keyed: request.key, in: db) else {
      return try addTask(request, in: db)
    }
    let time: Instant = request.time ?? db.now + request.delay
    guard task.state == .queued else {
      // The same request again must not make it run twice.
      if task.scheduledAt == time { return task.key }
      try db.run("UPDATE pacer_runs SET unique_key = NULL WHERE id = \(task.key)")
      var again: TaskRequest = request
      again.payload = try request.payload ?? task.payload.map(Payload.init(parsing:))
      return try addTask(again, in: db)
    }
    try db.run(
      """
      UPDATE pacer_runs SET scheduled_at = iif(attempt = 0, \(time), scheduled_at),
        run_at = \(time), timed_at = \(request.time == nil ? db.now : nil),
        payload = coalesce(\(request.payload?.text), payload)
      WHERE id = \(task.key)
      """)
    return task.key
  }

  private func task(keyed key: String?, in db: Transaction) throws -> Run? {
    try key.flatMap { key in
      try db.first(
        "SELECT * FROM pacer_runs WHERE job = \(job.name) AND unique_key = \(key)", as: Run.init)
    }
  }
}
