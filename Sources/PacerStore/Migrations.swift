import PacerSystem

/// Format N is reached by running the files of `Files/migrations/N` in name order.
/// A released folder is never edited: a change of schema is a new folder.
package enum Migrations {
  package static let latest: Int = (1...).prefix { !scripts(for: $0).isEmpty }.count

  static func apply(to db: Transaction) throws {
    try db.run("CREATE TABLE IF NOT EXISTS pacer_meta (key TEXT PRIMARY KEY, value ANY) STRICT")
    let current: Int = try db.get(.format) ?? 0
    guard current < latest else { return }
    for format in (max(0, current) + 1)...latest {
      for script in scripts(for: format) { try db.connection.execute(script: script) }
    }
    try db.set(.format, to: latest)
  }

  static func refuseNewer(_ format: Int, path: String) throws {
    guard format > latest else { return }
    throw Failure.input(
      "\(path) has store format \(format), but this pacer knows formats up to \(latest)",
      remedy: "Upgrade pacer.")
  }

  private static func scripts(for format: Int) -> [String] {
    EmbeddedFiles.all.filter { $0.key.hasPrefix("migrations/\(format)/") }
      .sorted { $0.key < $1.key }.map(\.value)
  }
}
