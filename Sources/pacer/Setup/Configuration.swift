import PacerAPI
import PacerDelivery
import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem
import PacerTime

/// Everything that an admin's options, environment and files say, checked and ready.
struct Configuration: Sendable {
  /// The settings file, if there is one.
  let path: String?
  var location: StoreLocation
  let keyFile: String?
  let fitness: FitnessSettings
  var delivery: DeliverySettings
  let api: APISettings
  let backup: BackupSettings
  let demoResetAfter: Span
  let files: CustomFiles
  let texts: MessageTexts
  let library: PlanLibrary
  let logLevel: Log.Level?
  let logFormat: Log.Format
  /// Every setting that was asked for, whether or not it is set.
  let knownSettings: [(section: String, key: String)]

  private static let usualPaths: [String] = ["pacer.conf", "/etc/pacer/pacer.conf"]
  private static let optionVariables: [String] = ["PACER_CONFIG", "PACER_DB", "PACER_JOBS"]

  /// Leaves out the lines and files that `problems` blame.
  init(_ arguments: Arguments, despite problems: Problems = Problems()) throws {
    let path: String? =
      try arguments.value(.config) ?? Environment["PACER_CONFIG"]
      ?? Self.usualPaths.first(where: Files.exists)
    let entries: [INIEntry] = try path.map { try Self.entries(in: $0, despite: problems) } ?? []
    let settings: Settings = Settings(entries)
    settings.addEnvironment(Environment.all.filter { !problems.blame($0.key) }, prefix: "PACER_")
    try self.init(settings, path: path, arguments: arguments, despite: problems)
  }

  init(
    _ settings: Settings, path: String? = nil, arguments: Arguments = Arguments(),
    despite problems: Problems = Problems()
  ) throws {
    self.path = path
    let store: SettingsSection = settings.section("Store")
    let usualStore: String = try store.value("Path", default: "pacer.db")
    let usualFolder: String? = try store.optional("Jobs")
    location = StoreLocation(
      path: try arguments.value(.database) ?? Environment["PACER_DB"] ?? usualStore)
    location.longestJump = try settings.section("Clock").value(
      "LongestJump", default: ClockState.usualLongestJump, in: .days(2)...(.days(36_500)))
    keyFile = try store.optional("KeyFile")
    files = try CustomFiles(
      in: arguments.value(.jobs) ?? Environment["PACER_JOBS"] ?? usualFolder, despite: problems)
    fitness = try FitnessSettings(settings)
    library = try PlanLibrary(files: files.all)
    delivery = try DeliverySettings(settings)
    api = try APISettings(settings.section("API"))
    backup = try BackupSettings(settings.section("Backup"))
    demoResetAfter = try settings.section("Demo").value(
      "ResetAfter", default: .minutes(30), in: .seconds(1)...(.days(365)))
    texts = try MessageTexts(files: Fitness.messageFiles + files.all, brand: delivery.email.brand)
    logLevel = try settings.section("Log").optional("Level")
    logFormat = try settings.section("Log").value("Format", default: .text)
    knownSettings = settings.knownSettings
    try settings.refuseUnread()
    configureLog(level: .warning)
    if problems.isEmpty { Self.warnOfSlips(in: settings) }
    // Wiring the product up is what checks the job files.
    _ = try Product(self, key: .random(), isSandbox: true)
  }

  private static func entries(in path: String, despite problems: Problems) throws -> [INIEntry] {
    do {
      return try INIFile(text: Files.readText(path), path: path).entries
        .filter { !problems.blame($0.place) }
    } catch  where problems.blame(path) {
      return []
    }
  }

  private static func warnOfSlips(in settings: Settings) {
    for case (let name, let nearest?) in settings.unreadVariables
    where !optionVariables.contains(name) {
      Log.warn("\(name) is not a setting. Did you mean \(nearest)?")
    }
  }

  /// `level` applies unless the settings name one.
  func configureLog(level: Log.Level) {
    Log.configure(level: logLevel ?? level, format: logFormat) { SystemClock().now.description }
  }

  var keyPath: String {
    let credential: String? = Environment["CREDENTIALS_DIRECTORY"].map { "\($0)/store-key" }
    return keyFile ?? credential.flatMap { Files.exists($0) ? $0 : nil } ?? location.sidecar(".key")
  }
}
