import PacerAPI
import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Everything that an admin's options, environment and files say, checked and ready.
struct Configuration: Sendable {
  /// The settings file, if there is one.
  let path: String?
  var location: StoreLocation
  private let givenKeyPath: String?
  /// The admin's word for encryption that the machine cannot see, such as a cloud provider's.
  let isVolumeEncrypted: Bool
  let fitness: FitnessSettings
  var delivery: DeliverySettings
  let api: APISettings
  let backup: BackupSettings
  let mostRuns: Int
  /// How long runs may go on after a stop.
  let stopWait: Span
  let logs: JobLogs
  let demoResetAfter: Span
  let files: CustomFiles
  let texts: MessageTexts
  let retention: RetentionJob
  let logLevel: Log.Level?
  let logFormat: Log.Format
  /// Every setting that was asked for, whether or not it is set.
  let knownSettings: [KnownSetting]
  let secrets: [Secret]
  /// The credentials that only the service has. What needs none of them can do without.
  let withheld: [Failure]
  /// Whether this process is to do jobs' work, and so needs their files' credentials.
  var isWorking: Bool = false
  /// Mistakes in the settings that it was read in spite of.
  let problems: Problems

  private static let usualPaths: [String] = ["pacer.conf", "/etc/pacer/pacer.conf"]
  /// Options, and what a job's command is told.
  private static let otherVariables: [String] = [
    "CONFIG", "DB", "JOBS", "JOB_NAME", "RUN_ID", "ATTEMPT", "SCHEDULED_AT",
  ].map { "PACER_" + $0 }

  /// Leaves out the settings that `problems` blame or, with `storeOnly`, all but `[Store]`.
  /// A bad job, text or plan file is no error here: see `Product.badFiles`.
  init(_ arguments: Arguments, despite problems: Problems = Problems(), storeOnly: Bool = false)
    throws
  {
    let path: String? =
      try arguments.value(.config) ?? Environment["PACER_CONFIG"]
      ?? Self.usualPaths.first(where: Files.exists)
    let entries: [INIEntry] = try path.map { try Self.entries(in: $0, despite: problems) } ?? []
    let settings = Settings(entries.filter { !storeOnly || $0.section.folded == "store" })
    settings.addEnvironment(
      Environment.all.filter {
        !problems.blame($0.key) && (!storeOnly || $0.key.hasPrefix("PACER_STORE_"))
      }, prefix: "PACER_")
    try self.init(settings, path: path, arguments: arguments, despite: problems)
  }

  init(
    _ settings: Settings, path: String? = nil, arguments: Arguments,
    despite problems: Problems = Problems()
  ) throws {
    self.path = path
    self.problems = problems
    let features: FeatureSet = .fitness
    let store: SettingsSection = settings.section("Store")
    let usualStore: String = try store.value("Path", default: "pacer.db")
    let usualFolder: String? = try store.optional("Jobs")
    location = StoreLocation(
      path: try arguments.value(.database) ?? Environment["PACER_DB"] ?? usualStore,
      migrations: features.migrations)
    location.longestJump = try settings.section("Clock").value(
      "LongestJump", default: ClockState.usualLongestJump, in: .days(2)...(.days(36_500)))
    givenKeyPath = try store.optional("KeyFile")
    isVolumeEncrypted = try store.value("EncryptedVolume", default: false)
    let folder: String? =
      try arguments.value(.jobs) ?? Environment["PACER_JOBS"] ?? usualFolder
      ?? DemoStore.jobsFolder(of: location)
    files = try CustomFiles(in: folder.flatMap { problems.blame($0) ? nil : $0 })
    fitness = try FitnessSettings(settings, files: files.all, for: features)
    delivery = try DeliverySettings(settings)
    retention = try RetentionJob(delivery.retention + features.retention, settings: settings)
    api = try APISettings(settings.section("API"))
    backup = try BackupSettings(settings.section("Backup"))
    mostRuns = try settings.section("Runs").value(
      "Concurrency", default: JobServices.usualMostRuns, in: 1...10_000)
    stopWait = try settings.section("Runs").value(
      "StopWait", default: Shutdown.usualWait, in: .zero...(.days(1)))
    logs = try JobLogs(settings.section("Output"))
    demoResetAfter = try settings.section("Demo").value(
      "ResetAfter", default: .minutes(30), in: .seconds(1)...(.days(365)))
    var texts = MessageTexts(
      folders: features.folders + [API.files], own: files.all, brand: delivery.brand,
      domain: delivery.sender.address.domain)
    try texts.add(files.of(.message))
    self.texts = texts
    logLevel = try settings.section("Log").optional("Level")
    logFormat = try settings.section("Log").value("Format", default: .text)
    knownSettings = settings.knownSettings
    (secrets, withheld) = (settings.secrets, settings.withheld)
    try settings.refuseUnread()
    location.log.configure(level: logLevel ?? .warning, format: logFormat)
    if problems.isEmpty { warnOfSlips(in: settings) }
  }

  private static func entries(in path: String, despite problems: Problems) throws -> [INIEntry] {
    do {
      let text: String = try Files.readText(path)
      let kept: [INIEntry] = try INIFile(text: text, path: path, skipping: problems.blame).entries
      // Without its provider, each of a section's other keys would seem a mistake too.
      let all: [INIEntry] =
        problems.isEmpty ? [] : (try? INIFile(text: text, path: path).entries) ?? []
      let orphaned: [String] = all.filter {
        $0.key.folded == "provider" && problems.blame($0.place)
      }
      .map(\.section.folded)
      return kept.filter { !orphaned.contains($0.section.folded) }
    } catch let failure as Failure where problems.include(failure) {
      return []
    }
  }

  private func warnOfSlips(in settings: Settings) {
    for case (let name, let nearest?) in settings.unreadVariables(except: Self.otherVariables) {
      location.log.warn("\(name) is not a setting. Did you mean \(nearest)?")
    }
  }

  /// For a process that does all jobs' work, sending included.
  func forAllWork() throws -> Configuration {
    try requireCredentials()
    var working: Configuration = self
    working.isWorking = true
    return working
  }

  func requireCredentials() throws {
    if let lack = withheld.first { throw lack }
  }

  var keyPath: String {
    let credential: String? = Environment["CREDENTIALS_DIRECTORY"].map { "\($0)/store-key" }
    return givenKeyPath ?? credential.flatMap { Files.exists($0) ? $0 : nil }
      ?? location.sidecar(".key")
  }
}
