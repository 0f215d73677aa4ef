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
    ) { try $0.host.dryRun(of: $0.job().name) },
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
    let job: JobName = try exchange.job().name
    return try exchange.write { scope in
      let isChanged: Bool = try scope.db.jobStates.setPaused(isPaused, job: job, by: exchange.actor)
      return ["job": job, "paused": isPaused, "changed": isChanged]
    }
  }

  private static func run(_ exchange: Exchange) throws -> any Reply {
    let job: JobDefinition = try exchange.job()
    let unfit: String = job.action == nil ? "payload" : "member"
    guard exchange.json(unfit) == .null else {
      throw Failure.input("\(job.name) takes no \(unfit)", remedy: "Leave it out.")
    }
    return try job.action == nil ? settle(job, for: exchange) : queue(job, for: exchange)
  }

  private static func queue(_ job: JobDefinition, for exchange: Exchange) throws -> JSON {
    guard job.isEnabled else {
      throw Failure.input("\(job.name) is disabled, so the daemon would never start it").because(
        .wrongState)
    }
    return try exchange.write { scope in
      let run: RunKey? = try exchange.backend.catalog.queue(of: job)
        .request(payload: exchange.payload(), by: exchange.actor, in: scope.db)
      return ["job": job.name, "run": try run.map(scope.db.runs.detail)]
    }
  }

  private static func settle(_ job: JobDefinition, for exchange: Exchange) throws -> JSON {
    let workplace: Workplace = Workplace(
      store: exchange.store, bell: try Bell(), trigger: .manual,
      member: try exchange.memberKey(in: "member"))
    let scheduler: Scheduler = Scheduler(
      [try exchange.backend.catalog.activity(job, at: workplace)], at: workplace)
    defer { scheduler.shutDown() }
    let earlier: RunKey = try exchange.store.write { db in
      try db.jobStates.requestSweep(of: job.name, for: workplace.member, by: exchange.actor)
      return try db.runs.latest()
    }
    try scheduler.settleAll()
    let totals: [JSON] = try exchange.store.read { try $0.runs.totals(after: earlier) }
    return [
      "job": job.name, "items": totals.first { $0["job"] == job.name.json }?["items"].int ?? 0,
    ]
  }
}

extension Parameter {
  static let payload: Parameter = Parameter("payload", .object, "Data for the job")
}

extension Exchange {
  func job() throws -> JobDefinition { try backend.catalog.job(named: required("job")) }

  func payload() throws -> Payload? {
    json("payload") == .null ? nil : try Payload(parsing: json("payload").text)
  }
}
