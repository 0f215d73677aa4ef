import PacerStore
import PacerSystem
import PacerTime

/// Every job there is: the built-in ones, changed or joined by an admin's files.
package final class JobCatalog: Sendable {
  /// In name order.
  package let jobs: [JobDefinition]
  /// Why each file that was set aside cannot be used.
  package let faults: [Failure]
  package let services: JobServices
  /// A digest of the admin's files, which tells whether two processes have read the same ones.
  let edition: String
  private let byName: [JobName: JobDefinition]
  private let followers: [JobName: [JobName]]

  package convenience init(builtIn: [BuiltInJob], files: [JobSource], services: JobServices)
    throws
  {
    let loader = try JobLoader(files, builtIn: builtIn, services: services)
    let edition: String = Digest.sha256(files.map(\.fingerprint).sorted().joined().bytes).base64
    self.init(loader.jobs, faults: loader.faults, edition: edition, services: services)
  }

  private init(
    _ byName: [JobName: JobDefinition], faults: [Failure], edition: String,
    services: JobServices
  ) {
    self.edition = edition
    self.byName = byName
    self.faults = faults
    self.services = services
    jobs = byName.values.sorted { $0.name < $1.name }
    followers = jobs.filter(\.isEnabled).reduce(into: [:]) { followers, job in
      for earlier in Set(job.links.after + job.links.afterAll) {
        followers[earlier, default: []].append(job.name)
      }
    }
  }

  /// The same jobs, with nothing left in them that reaches outside the store.
  package var rehearsal: JobCatalog {
    let rehearsed: [JobName: JobDefinition] = byName.mapValues { job in
      var job: JobDefinition = job
      job.action = job.action?.rehearsal
      return job
    }
    return JobCatalog(rehearsed, faults: faults, edition: edition, services: services)
  }

  package subscript(name: JobName) -> JobDefinition? { byName[name] }

  package func job(named name: String) throws -> JobDefinition { try byName.job(named: name) }

  /// Also of a job whose file has gone, if the store still knows it.
  package func name(_ text: String, in db: Transaction) throws -> JobName {
    let name = JobName(rawValue: text)
    return try db.jobStates.knows(name) ? name : job(named: text).name
  }

  package func scheduler(in context: SchedulerContext) throws -> Scheduler {
    let sweeps: [JobDefinition] = jobs.filter { $0.isRunnable && $0.isSweep }
    // Rules go first, to see a row of Pacer's own before a later deadline changes it.
    let ordered: [JobDefinition] =
      sweeps.filter { $0.rule != nil } + sweeps.filter { $0.rule == nil }
    return Scheduler(
      try [RuleRemoval(of: self, on: context.store)] + ordered.map { try activity($0, in: context) }
        + [Runner(of: self, in: context), JobWatch(of: self, in: context.store)]
        + [LogSweep(of: services.logs, in: context.store)],
      in: context, jobs: sweeps)
  }

  /// One job's work alone. That of a rule leaves out its runs.
  func activity(_ job: JobDefinition, in given: SchedulerContext) throws -> any Activity {
    var context: SchedulerContext = given
    context.origins = OriginCheck(self)
    return switch job.work {
    case .inbox(let inboxes): Sweep(InboxJob(inboxes + [TaskInbox(catalog: self)]), in: context)
    case .deadlines(let deadlines): Sweep(deadlines, in: context)
    case .activity(let make): try make(context)
    case .action: Runner(of: self, attending: job.name, in: context)
    case .rule(let rule, let task):
      try RuleSweep(
        rule, tasks: task.map { _ in queue(of: job) }, host: services.ruleHost, in: context)
    }
  }

  package func queue(of job: JobDefinition) -> RunQueue { RunQueue(job: job, catalog: self) }

  package func queue(named name: String) throws -> RunQueue {
    queue(of: try job(named: name).requireRuns())
  }

  /// A job whose file has gone has the default policy.
  package func queue(ofAny name: JobName) -> RunQueue {
    queue(
      of: byName[name]
        ?? JobDefinition(
          name: name, description: "", isEnabled: false, work: .action(StandIn(would: "not run"))))
  }

  func followers(of job: JobName) -> [JobDefinition] {
    followers[job, default: []].compactMap { byName[$0] }
  }
}
