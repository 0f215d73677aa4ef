import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

@testable import PacerDelivery
@testable import PacerFitness

/// The product, wired as the daemon wires it, with the real job files and a simulated provider.
struct Installation {
  let app: Fitness
  let location: StoreLocation
  let passwordHash: PasswordHash
  let delivery: Delivery
  var webhooks: Webhooks { delivery.webhooks }
  private let builtIn: [BuiltInJob]
  private let services: JobServices

  static let password: String = "correct horse"

  /// An SMS falls back only if WhatsApp has a provider. The simulated one takes every route.
  private static let configuration: String = """
    [Accounts]
    PasswordCost=4
    [SMS]
    PerNumber=100000
    [WhatsApp]
    Provider=webhook
    BaseURL=https://whatsapp.invalid
    SigningSecret=whsec_\(String(repeating: "A", count: 32))
    [Subscriber \(Listener.name)]
    URL=https://subscriber.invalid
    Events=\(Listener.patterns.joined(separator: " "))
    Secret=whsec_\(String(repeating: "A", count: 32))
    """

  private static let parts: Result<Parts, any Error> = Result { try Parts() }

  /// Slow to make, and the same for every run.
  private struct Parts: Sendable {
    let app: Fitness
    let settings: DeliverySettings
    let texts: MessageTexts
    let retention: RetentionJob
    let passwordHash: PasswordHash
    let jobFiles: [(path: String, text: String)]

    init() throws {
      let file = try INIFile(text: Installation.configuration, path: "pacer.conf")
      let all = Settings(file.entries)
      // Digests made with the key are indexed, so a random one would vary the pages written.
      let folder: String = try Files.makeTemporaryFolder()
      try Files.write((String(repeating: "A", count: 43) + "=").bytes, to: folder + "/key")
      let key: SealingKey = try SealingKey.load(from: folder + "/key")
      try Files.remove(folder)
      texts = MessageTexts(folders: FeatureSet.fitness.folders)
      app = try Fitness(
        .fitness, settings: FitnessSettings(all, for: .fitness), key: key, texts: texts)
      settings = try DeliverySettings(all)
      retention = try RetentionJob(settings.retention + app.features.retention, settings: all)
      passwordHash = try app.settings.accounts.passwords.hash(Secret(Installation.password))
      let root: String = #filePath.split(separator: "/").dropLast(4).map { "/" + $0 }.joined()
      let names: [String] =
        Set(app.rulebook.rules.map(\.job.rawValue)).sorted()
        + ["security-scan", "outbox", "retention", "webhooks", "inbox", "member-table"]
      jobFiles = try names.map { "\(root)/jobs/\($0).job" }.map {
        ($0, String(utf8: try Files.read($0, limit: 65_536)))
      }
    }
  }

  init(on machine: Machine, clock: FakeClock, provider: FlakyProvider) throws {
    let parts: Parts = try Self.parts.get()
    app = parts.app
    passwordHash = parts.passwordHash
    location = StoreLocation(path: machine.path, migrations: app.features.migrations, clock: clock)
    let delivery = Delivery(
      settings: parts.settings, texts: parts.texts, key: app.key, check: NoticeCheck(app),
      defaultFolder: machine.folder + "/mail", isSandbox: false)
    let transport = Transport(
      name: "simulated", summary: "simulated", executor: { Process.current?.threads.append($0) },
      makeProvider: { provider })
    let outbox = BuiltInJob(
      Delivery.job, .activity { Dispatcher(delivery, in: $0) { _ in transport } })
    self.delivery = delivery
    builtIn =
      app.jobs(sendingThrough: delivery).filter { $0.name != KPIReport.name } + [
        outbox, BuiltInJob(delivery.webhooks.fanOut), BuiltInJob(parts.retention),
      ]
    services = JobServices(
      reach: .loopbackOnly, key: app.key,
      ruleHost: FitnessRuleHost(app, eventsKeptFor: parts.retention.eventsKeptFor),
      alerts: delivery)
  }

  func catalog(with folder: JobsFolder) throws -> JobCatalog {
    let files: [(path: String, text: String)] = try Self.parts.get().jobFiles + folder.files
    return try JobCatalog(
      builtIn: builtIn, files: files.map { JobSource(path: $0, text: .success($1)) },
      services: services)
  }

  func addTierAndMeter(to store: Store) throws {
    let admin: Actor = Simulation.admin
    try app.write(to: store) { scope in
      try scope.tiers.add("family", like: "premium", with: ["messages": 30, "calls": 3], by: admin)
      try scope.meters.add("photos", every: .day, anchor: .local, limit: nil, by: admin)
      for (tier, limit) in zip(Person.tiers, Person.photoLimits) {
        try scope.tiers.edit(Tier(rawValue: tier), with: ["photos": limit], by: admin)
      }
    }
  }

  func open(in process: Process) throws -> Store {
    try process.standingIn { try process.machine.sparing { try location.open() } }
  }
}
