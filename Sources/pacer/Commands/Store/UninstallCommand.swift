import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

struct UninstallCommand: Command {
  private static let backup: Option = .init(
    "backup", "FILE", help: "Where the backup goes (default beside the store)")

  let manual: Manual = .init(
    name: "uninstall",
    summary: "Take Pacer's triggers, views and tables out of the app's file",
    details: """
      Stop the daemon first. It asks, makes a checked backup, and then removes all of Pacer's in one
      commit, members included. The app's own tables stay as they are. It refuses while a view,
      trigger or foreign key of the app's uses one of Pacer's.
      """,
    options: [.yes, backup],
    examples: ["pacer uninstall --db app.db", "pacer uninstall --yes --backup with-pacer.db"])

  func run(_ call: Call) throws {
    guard !call.arguments.has(.now) else {
      throw Failure.input("uninstall does not move the clock", remedy: "Leave out --now.")
    }
    let configuration = try Configuration(call.arguments)
    let path: String = configuration.location.path
    let store: Store = try configuration.location.openAlone()
    func plan() throws -> Uninstall {
      try Uninstall(from: store) { $0.type == "trigger" && TableTriggers.includes($0.name) }
    }
    let backup: String =
      try call.arguments.value(Self.backup)
      ?? store.location.sidecar("-before-uninstall-\(SystemClock().now.forFileName).db")
    let what: String = Self.count(try plan().parts)
    try call.confirm(
      "Remove Pacer's \(what) from \(path), after a backup to \(backup)?",
      otherwise: "nothing was removed")
    let signals = try Signals()
    _ = try store.backUp(
      to: backup, sealedWith: configuration.backup.key(), checkStop: signals.checkStop)
    // The app may have been migrated in the meantime.
    let uninstall: Uninstall = try plan()
    try uninstall.perform()
    try call.show(
      ["store": path, "backup": backup, "removed": uninstall.parts.map(\.name)] as JSON,
      orText: """
        Removed Pacer's \(Self.count(uninstall.parts)) from \(path).
        The backup is \(backup). It needs the key file, \(configuration.keyPath), which stays.
        """)
  }

  private static func count(_ parts: [Uninstall.Part]) -> String {
    ["table", "view", "trigger"].map { type in parts.count { $0.type == type }.counting(type) }
      .asEnglishList
  }
}
