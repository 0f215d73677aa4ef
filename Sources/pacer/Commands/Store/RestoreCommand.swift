import PacerDelivery
import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem

struct RestoreCommand: Command {
  private static let oldCredentials: Option = Option(
    "old-credentials", help: "Also bring back replaced passwords, emails and phones")

  let manual: Manual = Manual(
    name: "restore", operands: ["FILE"],
    summary: "Put a backup in the store's place",
    details: """
      Stop the daemon and the app first. The whole file goes back in time, the app's own tables
      included. The file that is replaced is kept beside the store. Sessions, links and codes are
      voided. Deletions, revoked keys, lost roles, replaced credentials and opt-outs stay as they
      are now. An encrypted backup needs [Backup] KeyFile.
      """,
    options: [oldCredentials],
    examples: ["pacer restore before-upgrade.db", "pacer restore last-night.db --db trial.db"])

  func run(_ call: Call) throws {
    guard !call.arguments.has(.now) else {
      throw Failure.input("restore does not move the clock", remedy: "Leave out --now.")
    }
    let signals: Signals = try Signals()
    let configuration: Configuration = try Configuration(call.arguments)
    let backup: String = call.operands[0]
    // Nothing here seals or opens anything, so a lost key is no obstacle.
    let fitness: Fitness = Fitness(
      settings: configuration.fitness, key: .random(), library: configuration.library)
    let restore: Restore = Restore(
      configuration.location, from: backup, key: { try Self.key(of: backup, in: configuration) },
      checkStop: signals.checkStop)
    let (amends, kept): (Amends, String?) = try restore.perform { db, replaced in
      try KeyFile.carry(at: configuration.keyPath, from: replaced, to: db)
      let amends: Amends = try Amends(
        fitness.scope(db), replacing: replaced, by: call.actor,
        keepsCredentials: !call.arguments.has(Self.oldCredentials))
      try db.audit.record(
        "store.restore", on: Files.resolved(backup), by: call.actor, after: amends.counts)
      return amends
    }
    var warnings: [String] = amends.warnings
    if !Files.exists(configuration.keyPath) {
      warnings.append(
        "The key file \(configuration.keyPath) is missing. Put it back before Pacer starts.")
    }
    let store: String = configuration.location.path
    let result: JSON = ["store": store, "backup": backup, "replaced": kept]
    let lines: [String] =
      ["Restored \(store) from \(backup)."]
      + [kept.map { "The file it replaces is kept as \($0)." }].compactMap { $0 }
      + amends.lines + warnings.map { "! \($0)" }
    try call.show(
      result.merging(amends.counts).merging(amends.access).merging([
        "messages": amends.repeats, "warnings": warnings,
      ]),
      orText: lines.joined(separator: "\n"))
  }

  private static func key(of backup: String, in configuration: Configuration) throws -> SealingKey {
    guard let key = try configuration.backup.key() else {
      throw Failure.input("\(backup) is encrypted", remedy: "Set KeyFile= under [Backup].")
    }
    return key
  }
}

/// What a restore changes in the copy, so that going back in time undoes no promise.
private struct Amends {
  let repeats: Repeats
  private(set) var warnings: [String] = [
    "The app's own tables went back to the time of the backup too."
  ]
  /// Who can act for others once it is done.
  let access: JSON
  private let revoked: Int
  private let deleted: Int
  private let voided: Int

  private static let shownMessages: Int = 20
  private static let table: Table = Table(
    ["message", "kind", "channel", "member", "already_sent"], whenEmpty: "")

  init(_ scope: Scope, replacing replaced: ReplacedStore, by actor: Actor, keepsCredentials: Bool)
    throws
  {
    let deletions: [Deletion]? = try replaced.read(Deletion.all)
    if deletions == nil {
      warnings.append(
        "The old store cannot say who was deleted since the backup (\(replaced.obstacle)). "
          + "Delete them again with 'pacer members delete'.")
    }
    let revocations: Revocations? = try Revocations(
      in: replaced, since: scope.db, withCredentials: keepsCredentials)
    if revocations == nil {
      warnings.append(
        "The old store cannot say what was revoked since the backup (\(replaced.obstacle)). "
          + "Passwords went back, so check the keys and admins above.")
    }
    voided = try scope.accounts.voidEveryonesCredentials()
    revoked = try revocations?.apply(in: scope) ?? 0
    deleted = try scope.privacy.reapply(deletions ?? [], by: actor)
    access = [
      "live_keys": try scope.keys.list().filter { $0["revoked_at"] == .null },
      "admins": try scope.members.admins().map(\.id),
    ]
    try scope.db.set(.hasUnlistedMail, to: true)
    try BackupJob.closeOwnRun(in: scope.db)
    repeats = try Repeats(in: scope.db, replacing: replaced)
  }

  var counts: JSON {
    ["credentials_voided": voided, "deletions_repeated": deleted, "revocations_kept": revoked]
  }

  var lines: [String] {
    let keys: [String] = access["live_keys"].elements.map {
      "\($0["name"].plainText) (\($0["role"].plainText))"
    }
    var lines: [String] = [
      "Voided \(voided.counting("credential")), and repeated \(deleted.counting("deletion")).",
      "Kept \(revoked.counting("revocation")) made since the backup.",
      "Live keys: \(keys.json.forPeople).", "Admins: \(access["admins"].forPeople).",
    ]
    if repeats.queuedCount > 0 {
      let which: String = repeats.queuedCount > Self.shownMessages ? ", starting with" : ""
      lines += [
        "\(repeats.queuedCount.counting("queued message")) might be sent again\(which):",
        Self.table.render(Array(repeats.queued.prefix(Self.shownMessages))),
      ]
    }
    guard let since = repeats.sentSince else {
      return lines + ["Any message sent since the backup might be sent again."]
    }
    let kinds: [String] = since.map { "\($0["count"].forPeople) \($0["kind"].forPeople)" }
    if kinds.isEmpty { return lines }
    return lines + ["Sent since the backup, and might be sent again: \(kinds.json.forPeople)."]
  }
}
