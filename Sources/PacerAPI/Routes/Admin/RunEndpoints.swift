import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Runs, and tasks, which are the runs that someone asked to have later.
enum RunEndpoints {
  static let all: [Endpoint] = runs + tasks

  private static let filters: [Parameter] =
    Parameter.paging + [
      .text("job", "Only this job"), .choice("state", Run.State.self, "Only this state"),
    ]

  private static let runs: [Endpoint] = [
    Endpoint(
      "listRuns", .get, "/v1/admin/runs", "Runs, newest first", access: .admin, query: filters
    ) {
      try list(for: $0, trigger: nil)
    },
    Endpoint(
      "getRun", .get, "/v1/admin/runs/{run}", "A run or task, with each attempt", access: .admin
    ) {
      exchange in
      try exchange.store.read {
        try exchange.backend.catalog.services.logs.detail(of: exchange.named("run"), in: $0)
      }
    },
    Endpoint("cancelRun", .post, "/v1/admin/runs/{run}/cancel", "Stop a run", access: .admin) {
      exchange in
      try steer(exchange.named("run"), by: exchange) { try $0.cancel($1, by: exchange.actor) }
    },
  ]

  private static let tasks: [Endpoint] = [
    Endpoint(
      "listTasks", .get, "/v1/admin/tasks", "Tasks, newest first", access: .admin, query: filters
    ) {
      try list(for: $0, trigger: .task)
    },
    adding("addTask", at: "/v1/admin/tasks", for: .admin),
    Endpoint(
      "retryTask", .post, "/v1/admin/tasks/{task}/retry", "Give a task fresh attempts",
      access: .admin
    ) {
      exchange in
      try steer(exchange.named("task"), by: exchange) { try $0.retryTask($1, by: exchange.actor) }
    },
    Endpoint("cancelTask", .post, "/v1/admin/tasks/{task}/cancel", "Cancel a task", access: .admin)
    { exchange in
      try steer(exchange.named("task"), by: exchange) { try $0.cancel($1, by: exchange.actor) }
    },
  ]

  static func adding(_ id: String, at path: String, for access: Access) -> Endpoint {
    Endpoint(
      id, .post, path, "Run a job once, later; or move or cancel such a task", access: access,
      body: [
        .text("job", "A job with a Command, SQL or URL").required, .payload,
        .time("run_at", "When to run; now by default"), .text("delay", "Or how long from now: 2h"),
        .text("unique_key", "Add no second task with this key"),
        .choice("action", TaskRequest.Action.self, "add by default; the others need the key"),
      ], status: 201, traits: [.idempotent, .mayUpdate], handler: addTask)
  }

  private static func list(for exchange: Exchange, trigger: Run.Trigger?) throws -> Paged<
    RunSummary
  > {
    let filter = Runs.Filter(
      job: exchange.json("job") == .null ? nil : try exchange.jobName(),
      state: try exchange.value("state"), trigger: trigger)
    return try exchange.page(by: \.id) { cursor, limit in
      try exchange.store.read { try $0.runs.page(before: cursor, matching: filter, limit: limit) }
    }
  }

  private static func steer(
    _ run: RunKey, by exchange: Exchange, _ change: (Runs, RunKey) throws -> Void
  ) throws -> Repeatable<RunDetail> {
    try exchange.write { scope in
      try change(scope.db.runs, run)
      return try scope.db.runs.detail(of: run)
    }
  }

  private static func addTask(_ exchange: Exchange) throws -> Repeatable<AddedTask> {
    let (time, delay): (Instant?, Span?) = (
      try exchange.value("run_at"), try exchange.value("delay")
    )
    guard time == nil || delay == nil else {
      throw Failure.input("run_at and delay are both given", remedy: "Keep one of them.")
    }
    let queue: RunQueue = try exchange.backend.catalog.queue(named: exchange.required("job"))
    guard queue.job.policy.allowsService || exchange.caller?.key?.role == .admin else {
      throw Refusal(.forbidden, "forbidden", "\(queue.job.name).job needs AllowService=yes")
    }
    let action: TaskRequest.Action = try exchange.value("action") ?? .add
    let request = try TaskRequest(
      action, at: time, after: delay, payload: exchange.payload(), key: exchange.value("unique_key")
    )
    return try exchange.write { scope in
      let task: AddedTask = try queue.requestTask(request, by: exchange.actor, in: scope.db)
      if action != .add, !task.created { exchange.status = 200 }
      return task
    }
  }
}
