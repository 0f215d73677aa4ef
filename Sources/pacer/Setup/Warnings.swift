import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem

/// What is valid in an admin's files and yet unlikely to work. These are warnings, since a table or
/// a program may be there by the time that the job runs.
struct Warnings {
  let ofFiles: [Failure]
  let ofChannels: [Failure]

  var all: [Failure] { ofChannels + ofFiles }

  /// Without a `store`, only the syntax of SQL is checked.
  init(about configuration: Configuration, _ product: Product, on store: Store?) throws {
    let pauses: Pauses? = try store?.read { try $0.jobStates.pauses() }
    let rules: [RowRule] = product.catalog.jobs.compactMap(\.rule)
    let events: [EventType] = product.fitness.features.eventTypes + rules.map(\.event)
    let ofLanguages: [Failure] =
      try product.fitness.languages.warnings() + configuration.texts.warnings
      + (store.map { try Self.lostLanguages(of: product.fitness, in: $0) } ?? [])
    let sendsLinks: Bool = try product.delivery.sendsLinksOut(
      countingLoopback: store?.read { try $0.get(.isSandbox) != true } ?? false)
    let unheard: [Failure] = try store.map { try Self.unheardAlerts(of: product, in: $0) } ?? []
    ofChannels =
      try product.delivery.warnings()
      + [sendsLinks ? product.fitness.faultOfLinks : nil].compactMap { $0 }
    ofFiles =
      ofLanguages + rules.flatMap { $0.warnings(knowing: events) }
      + product.catalog.jobs.flatMap {
        Self.warnings(about: $0, isPaused: pauses?.byName[$0.name] != nil, on: store)
      }
      + product.delivery.webhooks.warnings(knowing: events)
      + configuration.files.others.compactMap(Self.warning(aboutPassingOver:))
      + Self.continuedRemarks(in: configuration) + unheard
      + Self.warnings(aboutKeyOf: configuration.backup)
  }

  private static func unheardAlerts(of product: Product, in store: Store) throws -> [Failure] {
    let jobs: [JobDefinition] = product.catalog.jobs.filter {
      !$0.isBuiltIn && $0.isEnabled && $0.policy.alerts.goesOnly(to: Delivery.everyAdmin)
    }
    guard let first = jobs.first, try !store.read(product.delivery.hasAdmins) else { return [] }
    let others: String = jobs.count > 1 ? " and \((jobs.count - 1).counting("other job"))" : ""
    return [
      .input(
        "nobody would get the alerts of \(first.name)\(others), since there is no admin",
        remedy: "Set AdminEmail= under [Delivery], or NotifyTo= in the job's file.")
    ]
  }

  private static func lostLanguages(of app: Fitness, in store: Store) throws -> [Failure] {
    try store.read { try app.scope($0).members.languages() }
      .filter { !app.languages.all.contains($0) }.map {
        .input(
          "some members' language is \($0.rawValue.quoted), which has no file, so they get English",
          remedy: "Put its .language file in the jobs folder.")
      }
  }

  private static func warnings(aboutKeyOf backup: BackupSettings) -> [Failure] {
    guard case .failure(let error) = Result(catching: backup.key) else { return [] }
    return [.input("no backup can be made: \(error)")]
  }

  private static func warnings(about job: JobDefinition, isPaused: Bool, on store: Store?)
    -> [Failure]
  {
    if job.work.holdsAnyway, isPaused || !job.isEnabled {
      return [
        .input(
          "\(job.name) is \(job.isEnabled ? "paused" : "disabled"), but its rule still holds",
          remedy: "Requests and other jobs settle it for the members that they come to.")
      ]
    }
    let warnings: [Failure]? = job.action?.warnings { script, parameters in
      try store?.check(script, parameters: parameters) ?? script.checkSyntax(parameters: parameters)
    }
    return (warnings ?? []).map { $0.at(job.path) }
  }

  /// Scripts, notes and old copies may lie in the folder too, and are nobody's mistake.
  private static func warning(aboutPassingOver path: String) -> Failure? {
    let parts: [Substring] = Files.name(of: path).split(separator: ".")
    let endings: [String] = CustomFiles.Kind.allCases.map(\.rawValue)
    guard parts.count > 1, let ending = parts.last, ending.allSatisfy(\.isLetter),
      let meant = nearestName(to: String(ending), among: endings)
    else { return nil }
    return .input("\(path) is passed over", remedy: "Should its name end in \(meant)?")
  }

  /// Lines that look like comments but continue the line above. A file that does not parse is
  /// skipped here, since it is already reported as a bad file.
  private static func continuedRemarks(in configuration: Configuration) -> [Failure] {
    let paths: [String?] = [configuration.path] + configuration.files.of(.job).map(\.path)
    return paths.compactMap { $0 }
      .flatMap { (try? INIFile(text: Files.readText($0), path: $0))?.continuedRemarks ?? [] }
      .map {
        .input(
          "\($0): this continues the line above, so it is not a comment",
          remedy: "Move it. In a command, # hides all that follows.")
      }
  }
}
