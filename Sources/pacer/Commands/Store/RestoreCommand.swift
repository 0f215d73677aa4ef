import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem

struct RestoreCommand: Command {
  private static let oldCredentials: Option = .init(
    "old-credentials", help: "Also bring back replaced passwords, emails and phones")
  private static let pacerOnly: Option = .init(
    "pacer-only", help: "Leave the app's own tables as they are now")

  let manual: Manual = .init(
    name: "restore", operands: ["FILE"],
    summary: "Put a backup in the store's place",
    details: """
      Stop the daemon and the app first. The whole file goes back in time, the app's own tables
      included. The file that is replaced is kept beside the store. Sessions, links and codes are
      voided. Deletions, revoked keys, lost roles, replaced credentials and opt-outs stay as they
      are now. An encrypted backup needs [Backup] KeyFile.
      """,
    options: [oldCredentials, pacerOnly],
    examples: ["pacer restore before-upgrade.db", "pacer restore last-night.db --db trial.db"])

  func run(_ call: Call) throws {
    guard !call.arguments.has(.now) else {
      throw Failure.input("restore does not move the clock", remedy: "Leave out --now.")
    }
    let signals = try Signals()
    let configuration = try Configuration(call.arguments)
    let backup: String = call.operands[0]
    // Nothing here seals or opens anything, so a lost key is no obstacle.
    let fitness = Fitness(
      .fitness, settings: configuration.fitness, key: .random(), texts: configuration.texts)
    var restore = Restore(
      configuration.location, from: backup, key: { try Self.key(of: backup, in: configuration) },
      checkStop: signals.checkStop)
    restore.isPacerOnly = call.arguments.has(Self.pacerOnly)
    var (recovery, kept): (Recovery, String?) = try restore.perform { db, replaced in
      try KeyFile.carry(at: configuration.keyPath, from: replaced, to: db)
      let recovery = try Recovery(
        in: fitness.scope(db), replacing: replaced, by: call.actor,
        keepsCredentials: !call.arguments.has(Self.oldCredentials),
        isPacerOnly: call.arguments.has(Self.pacerOnly))
      try db.audit.record(
        "store.restore", on: Files.resolved(backup), by: call.actor, after: recovery.counts.json)
      return recovery
    }

    if !Files.exists(configuration.keyPath) {
      recovery.warnings.append(
        "The key file \(configuration.keyPath) is missing. Put it back before Pacer starts.")
    }
    let store: String = configuration.location.path
    let result: JSON = ["store": store, "backup": backup, "replaced": kept]
    let lines: [String] =
      ["Restored \(store) from \(backup)."]
      + [kept.map { "The file it replaces is kept as \($0)." }].compactMap { $0 }
      + recovery.lines + recovery.warnings.map { "! \($0)" }
    try call.show(
      result.merging(recovery.json),
      orText: lines.joined(separator: "\n"))
  }

  private static func key(of backup: String, in configuration: Configuration) throws -> SealingKey {
    guard let key = try configuration.backup.key() else {
      throw Failure.input("\(backup) is encrypted", remedy: "Set KeyFile= under [Backup].")
    }
    return key
  }
}

extension Recovery {
  private static let shownMessages: Int = 20
  private static let table: Table<PossibleDuplicates.Queued> = .init(
    [
      "message": \.message, "kind": \.kind, "channel": \.channel, "member": \.member,
      "already sent": \.alreadySent,
    ])

  fileprivate var lines: [String] {
    var lines: [String] = [
      "Voided \(counts.credentialsVoided.counting("credential")), and repeated "
        + "\(counts.deletionsRepeated.counting("deletion")).",
      "Kept \(counts.revocationsKept.counting("revocation")) made since the backup.",
      "Live keys: \(liveKeys.map { "\($0.name) (\($0.role.rawValue))" }.json.forPeople).",
      "Admins: \(admins.json.forPeople).",
    ]
    if messages.queuedCount > 0 {
      let which: String = messages.queuedCount > Self.shownMessages ? ", starting with" : ""
      lines += [
        "\(messages.queuedCount.counting("queued message")) might be sent again\(which):",
        Self.table.render(Array(messages.queued.prefix(Self.shownMessages))),
      ]
    }
    guard let since = messages.sentSinceBackup else {
      return lines + ["Any message sent since the backup might be sent again."]
    }
    let kinds: [String] = since.map { "\($0.count) \($0.kind)" }
    if kinds.isEmpty { return lines }
    return lines + ["Sent since the backup, and might be sent again: \(kinds.json.forPeople)."]
  }
}
