import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

struct BackupCommand: Command {
  let manual: Manual = .init(
    name: "backup", operands: ["FILE"],
    summary: "Copy the store to a new file, and check the copy",
    details: """
      The daemon and the app carry on meanwhile. The copy holds the app's own tables too, but not
      the key file. FILE must not exist yet. With [Backup] KeyFile, it is encrypted.
      """,
    examples: ["pacer backup before-upgrade.db"])

  func run(_ call: Call) throws {
    let signals = try Signals()
    let path: String = call.operands[0]
    let runtime: Runtime = try call.openDespiteMistakes(ifOlder: .accept)
    let now: Instant = try runtime.store.read(\.now)
    let sealer: SealingKey? = try runtime.configuration.backup.key()
    let size: Int = try runtime.store.backUp(
      to: path, sealedWith: sealer, checkStop: signals.checkStop)
    // A clock on hold is a good reason to take a backup, so it must not fail one.
    try runtime.store.atLastKnownTime {
      try runtime.store.write { db in
        try db.set(.lastBackup, to: min(now, db.now))
        try db.audit.record("store.backup", on: Files.resolved(path), by: call.actor)
      }
    }
    let key: String = runtime.configuration.keyPath
    try call.show(
      ["backup": path, "bytes": size, "at": now, "key_file": key, "encrypted": sealer != nil]
        as JSON,
      orText: """
        Wrote and checked \(path) (\(size.asFileSize)\(sealer == nil ? "" : ", encrypted")).
        It does not hold the key. Keep a copy of \(key) somewhere else.
        """)
  }
}
