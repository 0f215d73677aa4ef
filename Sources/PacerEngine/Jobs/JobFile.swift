import PacerStore
import PacerSystem
import PacerTime

/// The entries of `NAME.job`.
struct JobFile {
  let name: JobName
  let path: String
  private(set) var entries: [INIEntry] = []
  /// Why the file could not be read, if it could not.
  private(set) var fault: Failure?

  private static let actionKeys: [String] = ["Command", "SQL", "URL"]
  /// What to do instead of each.
  private static let systemdKeys: [String: String] = [
    "ExecStart": "Write Command=.", "OnCalendar": "Write Schedule=, which reads the same lines.",
    "User": "Jobs run as Pacer's own user. One that needs another stays with systemd.",
  ]

  init(_ source: JobSource) throws {
    name = try source.name()
    path = source.path
    do {
      entries = try INIFile(text: source.text.get(), path: path).entries
      if source.ignoresSchedule { entries.removeAll { $0.key == "Schedule" } }
    } catch let failure as Failure {
      fault = failure
    }
  }

  /// Keeps the keys of a built-in file that this one does not mention.
  mutating func inherit(from base: JobFile) {
    let own = Set<String>(entries.map(\.key.folded))
    entries += base.entries.filter { !own.contains($0.key.folded) }
    fault = fault ?? base.fault
  }

  func place(of key: String) -> String { Settings(entries).section("Job").place(of: key) }

  func definition(among builtIn: [BuiltInJob], in services: JobServices) throws
    -> JobDefinition
  {
    if let fault { throw fault }
    let settings = Settings(entries)
    let job: SettingsSection = settings.section("Job")
    for entry in entries {
      guard let advice = Self.systemdKeys[entry.key] else { continue }
      throw Failure.input("\(entry.key)= is systemd's", remedy: advice).at(entry.place)
    }
    let (work, usualTimeout): (Work, Span?) = try work(in: job, among: builtIn, in: services)
    var definition = JobDefinition(
      name: name, description: try job.value("Description", default: ""),
      isEnabled: try job.value("Enabled", default: true), work: work, path: path)
    if let action = definition.action {
      if action is URLAction, try job.secret("Secret") == nil {
        definition.fault = services.secretFault
      }
      definition.policy = try RunPolicy(job, usualTimeout: usualTimeout)
      definition.links = try JobLinks(job, isRule: definition.isSweep)
      try locating("\(job.place(of: "NotifyTo")): NotifyTo") {
        for name in definition.policy.alerts.recipients {
          try services.alerts?.check(recipient: name)
        }
      }
      if let monitor = try job.optional("Ping", check: Self.requireHTTP) {
        definition.action = PingedAction(action: action, monitor: monitor, reach: services.reach)
      }
    }
    if !definition.isSweep {
      let zone: Zone = try job.value("TimeZone", default: ZoneChoice.utc).zone
      let schedules: [Schedule] = try job.all("Schedule")
      definition.timetable = try locating(job.place(of: "Schedule")) {
        try schedules.isEmpty ? nil : Timetable(schedules, in: zone)
      }
    } else if definition.rule == nil, try job.verbatim("Schedule") != nil {
      throw Failure.input(
        "\(job.place(of: "Schedule")): \(name) acts at each deadline and takes no Schedule",
        remedy: "Remove the line.")
    }
    definition.waitAfterGap = try job.value("WaitAfterGap", default: .zero, in: .zero...(.days(30)))
    try settings.refuseUnread()
    if services.isWorking, let fault = settings.withheld.first { throw fault }
    return definition
  }

  /// What is left of a job whose file is bad: enough for its runs to be queued and reclaimed.
  func placeholder(for failure: Failure, among builtIn: [BuiltInJob]) -> JobDefinition {
    let job: SettingsSection = Settings(entries).section("Job")
    let work: Work = builtIn.first { $0.name == name }?.work ?? .action(StandIn(would: "not run"))
    // Errors are ignored here: these keys may be wrong too, and `failure` already reports the file.
    return JobDefinition(
      name: name, description: "", isEnabled: (try? job.value("Enabled", default: true)) ?? true,
      work: work, policy: (try? RunPolicy(job, usualTimeout: nil)) ?? RunPolicy(),
      links: (try? JobLinks(job)) ?? JobLinks(), fault: failure, path: path)
  }

  private func work(
    in job: SettingsSection, among builtIn: [BuiltInJob], in services: JobServices
  ) throws -> (Work, usualTimeout: Span?) {
    let own: Work? = builtIn.first { $0.name == name }?.work
    let isRule: Bool = try own == nil && RowRule.isMeant(by: job)
    // A rule's SQL goes with its command or URL.
    let given: [String] = try Self.actionKeys.filter {
      try job.verbatim($0) != nil && !(isRule && $0 == "SQL")
    }
    if let extra = given.dropFirst(own == nil ? 1 : 0).first {
      throw Failure.input(
        "\(job.place(of: extra)): \(name) already has its work, and takes no \(extra)",
        remedy: "Put it in a job file with another name.")
    }
    if let own { return (own, nil) }
    let outside: (action: any Action, usualTimeout: Span?)? = try commandOrURL(in: job, services)
    if let rule = try RowRule(name, job, task: outside?.action, host: services.ruleHost) {
      return (.rule(rule, task: outside?.action), outside?.usualTimeout)
    }
    if let stray = RowRule.strayKey(in: entries) {
      throw misspelling(of: ["Table"])
        ?? .input("\(stray.place): \(stray.key) belongs to a rule", remedy: "Add Table= or On=.")
    }
    if let outside { return (.action(outside.action), outside.usualTimeout) }
    guard let text = try job.verbatim("SQL") else { throw missingWork(among: builtIn) }
    let script = Script(text, enforcingForeignKeys: try job.value("ForeignKeys", default: true))
    return (.action(SQLAction(script)), SQLAction.usualTimeout)
  }

  private func commandOrURL(in job: SettingsSection, _ services: JobServices) throws
    -> (action: any Action, usualTimeout: Span?)?
  {
    if let command = try job.verbatim("Command") { return (try CommandAction(command, job), nil) }
    guard let url = try job.optional("URL", check: Self.requireHTTP) else { return nil }
    let secret: WebhookSecret? = try job.secret("Secret").map { secret in
      try locating(job.place(of: "Secret")) { try WebhookSecret(secret) }
    }
    let action = URLAction(
      url: url, secrets: secret.map { [$0] } ?? services.secrets, ownHeaders: try OwnHeaders(job),
      reach: services.reach)
    return (action, URLAction.usualTimeout)
  }

  private func misspelling(of keys: [String]) -> Failure? {
    for entry in entries {
      if entry.section.folded != "job" {
        return Failure.unknown("section", entry.section, among: ["Job"]).at(entry.place)
      }
      if let key = nearestName(to: entry.key, among: keys), key.folded != entry.key.folded {
        return Failure.unknown("key", entry.key, among: [key]).at(entry.place)
      }
    }
    return nil
  }

  /// The likeliest cause is a slip: in a key, in the heading, or in the file's own name.
  private func missingWork(among builtIn: [BuiltInJob]) -> Failure {
    if let slip = misspelling(of: Self.actionKeys) { return slip }
    let meant: String? = nearestName(to: name.rawValue, among: builtIn.map(\.name.rawValue))
    return .input(
      "\(entries.first?.place ?? path): \(name) has nothing to do",
      remedy: meant.map { "Did you mean '\($0).job'?" } ?? "Add Command=, SQL= or URL=.")
  }

  private static func requireHTTP(_ url: WebAddress) throws -> WebAddress {
    guard url.scheme.hasPrefix("http") else {
      throw Failure.input("it is not a web address", remedy: "Start it with https:// or http://.")
    }
    return url
  }
}
