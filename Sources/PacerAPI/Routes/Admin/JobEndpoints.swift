import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem
import PacerTime

enum JobEndpoints {
  static let all: [Endpoint] = [
    Endpoint(
      .get, "/v1/admin/jobs", "The jobs, with their last and next run", access: .admin,
      query: [.integer("recent", in: 1...100, "Add this many of each job's latest runs")],
      handler: list),
    Endpoint(
      .post, "/v1/admin/jobs/{job}/run", "Settle what is due, or queue a run of an action",
      access: .admin,
      body: [.member, .payload], lane: .slow, traits: .idempotent, handler: run),
    Endpoint(
      .post, "/v1/admin/jobs/{job}/dry-run", "What a run would do now; nothing is kept or sent",
      access: .admin, lane: .slow
    ) { try $0.host.dryRun(of: $0.jobName()) },
    Endpoint(.post, "/v1/admin/jobs/{job}/pause", "Stop a job from starting work", access: .admin) {
      try setPaused(true, by: $0)
    },
    Endpoint(.post, "/v1/admin/jobs/{job}/resume", "Let a paused job work again", access: .admin) {
      try setPaused(false, by: $0)
    },
  ]

  private static func list(_ exchange: Exchange) throws -> JSON {
    let jobs: [JSON] = try exchange.backend.catalog.report(from: exchange.store)
    guard let limit: Int = try exchange.value("recent") else { return ["items": jobs] }
    let items: [JSON] = try exchange.store.read { db in
      try jobs.map { job in
        let filter: Runs.Filter = Runs.Filter(job: JobName(rawValue: job["name"].plainText))
        return job.merging(["recent": try db.runs.page(matching: filter, limit: limit)])
      }
    }
    return ["items": items]
  }

  private static func setPaused(_ isPaused: Bool, by exchange: Exchange) throws -> JSON {
    let job: JobName = try exchange.jobName()
    return try exchange.write { scope in
      let isChanged: Bool = try scope.db.jobStates.setPaused(isPaused, job: job, by: exchange.actor)
      return ["job": job, "paused": isPaused, "changed": isChanged]
    }
  }

  private static func run(_ exchange: Exchange) throws -> any Reply {
    let request: ManualRun = try ManualRun(
      of: exchange.required("job"), in: exchange.backend.catalog,
      member: exchange.memberKey(in: "member"), payload: exchange.payload(), by: exchange.actor)
    let job: JobName = request.job.name
    guard request.job.action == nil else {
      return try exchange.write { scope in
        ["job": job, "run": try request.enqueue(in: scope.db).map(scope.db.runs.detail)]
      }
    }
    let work: [WorkDone] = try request.perform(on: exchange.store).work
    return ["job": job, "items": work.first { $0.job == job }?.items ?? 0] as JSON
  }
}

extension Parameter {
  static let payload: Parameter = Parameter("payload", .object, "Data for the job")
}

extension Exchange {
  func jobName() throws -> JobName {
    try store.read { try backend.catalog.name(required("job"), in: $0) }
  }

  func payload() throws -> Payload? {
    json("payload") == .null ? nil : try Payload(parsing: json("payload").text)
  }
}
