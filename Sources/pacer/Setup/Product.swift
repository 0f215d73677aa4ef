import PacerAPI
import PacerDelivery
import PacerEngine
import PacerFitness
import PacerSystem

/// The modules, wired together.
struct Product: Sendable {
  let fitness: Fitness
  let delivery: Delivery
  var catalog: JobCatalog
  let backend: Backend
  let key: SealingKey
  /// The admin's files that were set aside, each with its first mistake.
  let badFiles: [Failure]

  /// `provider` takes the place of every configured one.
  init(
    _ configuration: Configuration, key: SealingKey, isSandbox: Bool, isDemo: Bool = false,
    provider: (any Provider & Sendable)? = nil
  ) throws {
    self.key = key
    fitness = Fitness(settings: configuration.fitness, key: key, library: configuration.library)
    delivery = Delivery(
      settings: configuration.delivery, texts: configuration.texts, key: key,
      check: NoticeCheck(fitness), defaultFolder: configuration.location.sidecar("-mail"),
      isSandbox: isSandbox, isDemo: isDemo)
    let outbox: BuiltInJob = BuiltInJob(
      Delivery.job, .activity { [delivery] in delivery.dispatcher(at: $0, provider: provider) })
    let report: BuiltInJob = BuiltInJob(KPIReport.name, .action(KPIReport(delivery)))
    let surroundings: JobSurroundings = JobSurroundings(
      reach: isSandbox ? .loopbackOnly : .anywhere, key: key, mostRuns: configuration.mostRuns,
      hasJobsFolder: configuration.files.folder != nil,
      alert: delivery.alertAdmins(ofFailed:result:in:))
    let inbox: BuiltInJob = BuiltInJob(
      InboxJob.name, .inbox(fitness.inboxes + [MessageInbox(fitness, texts: configuration.texts)]))
    let upkeep: [BuiltInJob] = [
      BuiltInJob(BackupJob.name, .action(BackupJob(configuration.backup))),
      BuiltInJob(MaintenanceJob.name, .action(MaintenanceJob())),
    ]
    let sweeps: [any DeadlineJob] = [
      delivery.webhooks.fanOut, SecurityScan(fitness, delivery: delivery),
    ]
    let erasing: [BuiltInJob] =
      fitness.privacyJobs(for: delivery) + [BuiltInJob(DemoReset.name, .action(DemoReset()))]
    catalog = try JobCatalog(
      builtIn: (fitness.deadlineJobs + sweeps).map(BuiltInJob.init) + [inbox, outbox, report]
        + upkeep
        + erasing,
      files: Self.jobFiles(unscheduling: isSandbox ? upkeep : [])
        + configuration.files.of(.job).map(JobSource.init),
      surroundings: surroundings)
    badFiles =
      catalog.faults + configuration.texts.faults.sorted { $0.key < $1.key }.map(\.value)
      + configuration.planFaults
    backend = Backend(
      fitness: fitness, delivery: delivery, catalog: catalog, settings: configuration.api,
      location: configuration.location, isSandbox: isSandbox, filesSetAside: badFiles.count,
      isKeySound: key.fault == nil)
  }

  func refuseBadFiles() throws {
    if !badFiles.isEmpty { throw Problems(failures: badFiles).summary }
  }

  /// A sandbox's clock leaps over months, and nobody wants a backup of each day on the way.
  private static func jobFiles(unscheduling jobs: [BuiltInJob]) -> [JobSource] {
    EmbeddedFiles.all.map { name, text in
      let isUnscheduled: Bool = jobs.contains { name == "\($0.name).job" }
      let kept: String = isUnscheduled ? text.replacing("\nSchedule=", with: "\n#") : text
      return JobSource(path: "jobs/\(name)", text: .success(kept))
    }
  }
}
