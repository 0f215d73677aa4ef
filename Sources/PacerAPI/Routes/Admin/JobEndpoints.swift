import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem
import PacerTime

enum JobEndpoints {
  static func all(of host: some Host) -> [Endpoint] {
    [
      Endpoint(
        "listJobs", .get, "/v1/admin/jobs", "The jobs, with their last and next run",
        access: .admin,
        query: [.integer("recent", in: 1...100, "Add this many of each job's latest runs")],
        handler: list),
      Endpoint(
        "runJob", .post, "/v1/admin/jobs/{job}/run",
        "Settle what is due, or queue a run of an action",
        access: .admin,
        body: [.member, .payload], workload: .slow, traits: .idempotent, handler: run),
      Endpoint(
        "dryRunJob", .post, "/v1/admin/jobs/{job}/dry-run",
        "What a run would do now; nothing is kept or sent",
        access: .admin, workload: .slow
      ) { try host.dryRun(of: $0.jobName(), by: $0.actor, on: $0.store) },
      Endpoint(
        "pauseJob", .post, "/v1/admin/jobs/{job}/pause", "Stop a job from starting work",
        access: .admin, body: [.text("until", "When it resumes by itself: a time, or 2h")]
      ) {
        try setPaused(true, until: $0.value("until"), by: $0)
      },
      Endpoint(
        "resumeJob", .post, "/v1/admin/jobs/{job}/resume", "Let a paused job work again",
        access: .admin
      ) {
        try setPaused(false, by: $0)
      },
    ]
  }

  private static func list(_ exchange: Exchange) throws -> Listing<JobReport> {
    var jobs: [JobReport] = try exchange.backend.catalog.report(from: exchange.store)
    if let limit: Int = try exchange.value("recent") {
      try exchange.store.read { db in
        for index in jobs.indices {
          jobs[index].recent = try db.runs.page(
            matching: .init(job: jobs[index].name), limit: limit)
        }
      }
    }
    return Listing(items: jobs)
  }

  private static func setPaused(_ isPaused: Bool, until end: PauseEnd? = nil, by exchange: Exchange)
    throws -> Repeatable<PauseResult>
  {
    let job: JobName = try exchange.jobName()
    return try exchange.write {
      try $0.db.jobStates.setPaused(
        isPaused, job: job, until: end?.time(from: $0.db.now), by: exchange.actor)
    }
  }

  private static func run(_ exchange: Exchange) throws -> Repeatable<StartedJob> {
    var request = try ManualRun(
      of: exchange.required("job"), in: exchange.backend.catalog,
      subject: exchange.memberKey(in: "member"), payload: exchange.payload(), by: exchange.actor)
    request.isInDaemon = true
    let job: JobName = request.job.name
    guard request.job.isSweep else {
      return try exchange.write { scope in
        StartedJob(
          job: job, queued: .init(run: try request.enqueue(in: scope.db).map(scope.db.runs.detail)))
      }
    }
    let work: [WorkDone] = try request.perform(on: exchange.store).work
    return .fresh(StartedJob(job: job, items: work.first { $0.job == job }?.items ?? 0))
  }
}

/// An action has a run, and a deadline job has a count of items.
private struct StartedJob: Record {
  package struct Queued: Record {
    let run: RunDetail?
  }

  let job: JobName
  @Inline var queued: Queued? = nil
  @Omitted var items: Int? = nil
}

extension Parameter {
  static let payload: Parameter = .init("payload", [String: JSON].schema, "Data for the job")
}

extension Exchange {
  func jobName() throws -> JobName {
    try store.read { try backend.catalog.name(required("job"), in: $0) }
  }

  func payload() throws -> Payload? {
    json("payload") == .null ? nil : try Payload(parsing: json("payload").text)
  }
}
