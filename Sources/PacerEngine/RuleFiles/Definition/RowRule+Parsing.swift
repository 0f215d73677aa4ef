import PacerStore
import PacerSystem
import PacerTime

extension RowRule {
  private static let ownKeys: [String] = [
    "Key", "Where", "Member", "Due", "Delay", "At", "Every", "Zone", "Backfill", "Message", "Event",
  ]
  private static let sharedKeys: [String] = [
    "Table", "On", "Schedule", "TimeZone", "SQL", "ForeignKeys", "Timeout", "Command", "URL",
  ]
  private static let taskKeys: [String] = [
    "Retries", "Concurrency", "Notify", "NotifyTo", "WarnAfter", "StaleAfter", "OnFailure", "Lock",
    "Ping", "Header", "AllowService",
  ]

  /// Nil if the file is not a rule's. `task` is its command or URL.
  init?(_ name: JobName, _ job: SettingsSection, task: (any Action)?, host: any RuleHost) throws {
    guard let source = try Self.source(in: job) else { return nil }
    self.init(
      job: name, source: source, timing: try Timing(job, of: source),
      event: EventType(rawValue: name.rawValue.lowercased() + ".due"))
    let keys: [String] = Self.ownKeys + Self.sharedKeys
    for key in keys { places[key] = job.place(of: key) }
    let written: [String] = try keys.map { try job.verbatim($0) ?? "" }
    edition = Digest.sha256(written.joined(separator: "\0").bytes).base64
    (key, member, zone) = try (job.optional("Key"), job.optional("Member"), job.optional("Zone"))
    usualZone = try job.value("TimeZone", default: ZoneChoice.utc).zone
    condition = try job.verbatim("Where").map(Condition.init)
    backfills = try job.value("Backfill", default: false)
    try policy.readLateness(job)
    try readActions(job, task: task, host: host)
    try job.refuse("Jitter", "a rule fires at each row's own time")
    for key in task == nil ? Self.taskKeys : [] {
      try job.refuse(key, "it is for the task of a Command= or URL=")
    }
    if zone?.contains("/") == true {
      try job.refuse("Zone", "it names a column, and TimeZone= a zone")
    }
    guard case .events = source else { return }
    for key in ["Key", "Zone"] { try job.refuse(key, "On= has no use for it") }
    if case .anchored(let due, _, _) = timing, due.offset >= host.eventsKeptFor {
      throw Failure.input(
        "\(job.place(of: "Delay")): Delay: an event is kept for only \(host.eventsKeptFor)",
        remedy: "Shorten it, or raise Events under [Retention].")
    }
  }

  static func isMeant(by job: SettingsSection) throws -> Bool {
    try ["Table", "On"].contains { try job.verbatim($0) != nil }
  }

  /// The first key that only a rule has.
  static func strayKey(in entries: [INIEntry]) -> INIEntry? {
    entries.first { entry in ownKeys.contains { $0.folded == entry.key.folded } }
  }

  private static func source(in job: SettingsSection) throws -> Source? {
    if let table: String = try job.optional("Table") {
      try job.refuse("On", "a rule is on a table or on events, not both")
      return .table(table)
    }
    let patterns: [EventPattern] = try job.list("On")
    return patterns.isEmpty ? nil : .events(patterns)
  }

  private mutating func readActions(_ job: SettingsSection, task: (any Action)?, host: any RuleHost)
    throws
  {
    if let text = try job.verbatim("SQL") {
      script = Script(text, enforcingForeignKeys: try job.value("ForeignKeys", default: true))
      if task == nil {
        scriptTimeout = try job.value("Timeout", default: scriptTimeout, in: RunPolicy.spans)
      }
    }
    self.task = task.map { $0 is URLAction ? "posts to its URL" : "runs its command" }
    if let kind: String = try job.optional("Message") {
      message = RuleMessage(
        kind: kind, placeholders: try blaming("Message") { try host.placeholders(of: kind) })
    }
    guard let pattern: EventPattern = try job.optional("Event") else { return }
    event = EventType(rawValue: pattern.text)
    try blaming("Event") {
      guard !pattern.isFamily, !host.eventTypes.contains(event) else {
        throw Failure.input(
          pattern.isFamily ? "that is a pattern" : "Pacer writes \(event) itself",
          remedy: "Give a name of your own, like cart.abandoned.")
      }
    }
  }
}

extension SettingsSection {
  func refuse(_ key: String, _ reason: String) throws {
    guard try verbatim(key) != nil else { return }
    throw Failure.input("\(key): \(reason)", remedy: "Remove the line.").at(place(of: key))
  }
}
