import PacerDelivery
import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem

struct RestoreCommand: Command {
  let manual: Manual = Manual(
    name: "restore", operands: ["FILE"],
    summary: "Put a backup in the store's place",
    details: """
      Stop the daemon and the app first. The whole file goes back in time, the app's own tables
      included. The file that is replaced is kept beside the store. Links and codes are voided, and
      members who were deleted since the backup are deleted again.
      """,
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
      configuration.location, from: backup, checkStop: signals.checkStop)
    let (amends, kept): (Amends, String?) = try restore.perform { db, replaced in
      let amends: Amends = try Amends(fitness.scope(db), replacing: replaced, by: call.actor)
      try db.audit.record(
        "store.restore", on: Files.resolved(backup), by: call.actor, after: amends.counts)
      return amends
    }
    var warnings: [String] = amends.warnings
    if !Files.exists(configuration.keyPath) {
      warnings.append("The key file \(configuration.keyPath) is missing. Put it back first.")
    }
    let store: String = configuration.location.path
    let result: JSON = ["store": store, "backup": backup, "replaced": kept]
    let lines: [String] =
      ["Restored \(store) from \(backup)."]
      + [kept.map { "The file it replaces is kept as \($0)." }].compactMap { $0 }
      + amends.lines + warnings.map { "! \($0)" }
    try call.show(
      result.merging(amends.counts).merging(["messages": amends.repeats, "warnings": warnings]),
      orText: lines.joined(separator: "\n"))
  }
}

/// What a restore changes in the copy, so that going back in time undoes no promise.
private struct Amends {
  let repeats: Repeats
  private(set) var warnings: [String] = [
    "The app's own tables went back to the time of the backup too, and so did passwords."
  ]
  private let deleted: Int
  private let voided: Int

  private static let shownMessages: Int = 20
  private static let table: Table = Table(
    ["message", "kind", "channel", "member", "already_sent"], whenEmpty: "")

  init(_ scope: Scope, replacing replaced: ReplacedStore, by actor: Actor) throws {
    let deletions: [Deletion]? = try replaced.read(Deletion.all)
    if deletions == nil {
      warnings.append(
        "The old store cannot say who was deleted since the backup (\(replaced.obstacle)). "
          + "Delete them again with 'pacer members delete'.")
    }
    voided = try scope.accounts.voidCredentials(of: nil)
    deleted = try scope.privacy.reapply(deletions ?? [], by: actor)
    try BackupJob.closeOwnRun(in: scope.db)
    repeats = try Repeats(in: scope.db, replacing: replaced)
  }

  var counts: JSON { ["credentials_voided": voided, "deletions_repeated": deleted] }

  var lines: [String] {
    var lines: [String] = [
      "Voided \(voided.counting("credential")), and repeated \(deleted.counting("deletion"))."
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
