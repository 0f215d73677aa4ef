import PacerStore
import PacerSystem

/// Litestream brings its own SQLite, and checkpoints with it unless it is told not to.
struct LitestreamChecks {
  let store: Store

  private static let check: String = "litestream"
  private static let unseen: Finding = .warn(
    check, "Litestream has used this store but is not seen running, so its SQLite is not known",
    remedy: "Start it, and run this as its user or root. To give it up, see docs/off-site.md.")

  func all() throws -> [Finding] {
    guard try store.read({ try $0.hasMetLitestream }) else { return [] }
    do {
      let running: [LitestreamProcess] = try LitestreamProcess.all(using: store.location.path)
      return try running.isEmpty ? [Self.unseen] : running.map(Self.finding)
    } catch {
      return [
        .warn(
          Self.check, "Litestream may have the WAL-reset bug, and cannot be examined: \(error)",
          remedy: "Run this again, as root.")
      ]
    }
  }

  private static func finding(about process: LitestreamProcess) throws -> Finding {
    let release: (name: String, number: Int32)? = try process.sqlite()
    let subject: String = "pid \(process.pid) has "
    if let release, !SQLiteRelease.hasLogResetBug(release.number) {
      return .ok(check, subject + "SQLite \(release.name), which is free of the WAL-reset bug")
    }
    let fact: String =
      subject
      + (release.map { "SQLite \($0.name), with the WAL-reset bug" }
        ?? "an unknown SQLite, which may have the WAL-reset bug")
    guard try process.hasCheckpointsOff() else {
      let settings: String = LitestreamProcess.checkpointsOff.map { "'\($0)'" }
        .joined(separator: ", ")
      return .warn(
        check, fact + ", so its checkpoints can damage the store",
        remedy: "Set \(settings), and restart it with the unit in docs/off-site.md.")
    }
    return .ok(
      check, fact + ", but its checkpoints are off. A purge finishes when it is next restarted")
  }
}
