import PacerAPI
import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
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
    provider: (any Provider & Sendable)? = nil, sentLog: SentLog? = nil
  ) throws {
    self.key = key
    fitness = Fitness(
      .fitness, settings: configuration.fitness, key: key, texts: configuration.texts)
    var delivery = Delivery(
      settings: configuration.delivery, texts: configuration.texts, key: key,
      check: NoticeCheck(fitness), defaultFolder: configuration.location.sidecar("-mail"),
      isSandbox: isSandbox, isDemo: isDemo)
    delivery.sentLog = sentLog
    self.delivery = delivery
    var services = JobServices(
      reach: isSandbox ? .loopbackOnly : .anywhere, key: key, mostRuns: configuration.mostRuns,
      hasJobsFolder: configuration.files.folder != nil,
      ruleHost: FitnessRuleHost(fitness, eventsKeptFor: configuration.retention.eventsKeptFor),
      alerts: delivery)
    services.logs = configuration.logs.placed(
      beside: configuration.location, masking: configuration.secrets + Environment.credentials)
    services.isWorking = configuration.isWorking
    let upkeep: [BuiltInJob] = [
      BuiltInJob(BackupJob.name, .action(BackupJob(configuration.backup))),
      BuiltInJob(MaintenanceJob.name, .action(MaintenanceJob())),
    ]
    let others: [BuiltInJob] = [
      BuiltInJob(
        Delivery.job, .activity { [delivery] in delivery.dispatcher(in: $0, provider: provider) }),
      BuiltInJob(delivery.webhooks.fanOut), BuiltInJob(configuration.retention),
      BuiltInJob(DemoReset.name, .action(DemoReset())),
    ]
    catalog = try JobCatalog(
      builtIn: fitness.jobs(sendingThrough: delivery) + upkeep + others,
      files: Self.jobFiles(unscheduling: isSandbox ? upkeep : [])
        + configuration.files.of(.job).map(JobSource.init),
      services: services)
    badFiles =
      catalog.faults + configuration.texts.faults.sorted { $0.key < $1.key }.map(\.value)
      + configuration.texts.languages.faults + configuration.fitness.badFiles
      + configuration.files.faults(of: .language, .plan, .exercises)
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
      var source = JobSource(path: "jobs/\(name)", text: .success(text))
      source.ignoresSchedule = jobs.contains { name == $0.name.rawValue + JobSource.suffix }
      return source
    }
  }
}
