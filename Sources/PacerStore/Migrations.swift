import PacerSystem

/// The steps from an empty file to the latest format. Format N is reached by the scripts in every
/// `migrations/N` folder. A released script is never edited: a change of schema is a new folder.
package struct Migrations: Sendable {
  package let latest: Int
  private let scripts: [(format: Int, text: String)]
  private let backfills: [Backfill]

  /// Each of `folders` holds files by their path. A format's scripts run in the order of their
  /// folders, and within a folder by name.
  package init(folders: [[String: String]], backfills: [Backfill] = []) {
    scripts = ([EmbeddedFiles.all] + folders).flatMap { files in
      files.filter { $0.key.hasPrefix(Self.prefix) }.sorted { $0.key < $1.key }.compactMap {
        path, text in
        Int(path.dropFirst(Self.prefix.count).prefix { $0 != "/" }).map { ($0, text) }
      }
    }
    self.backfills = backfills
    latest = scripts.map(\.format).max() ?? 0
  }

  private static let prefix: String = "migrations/"

  func apply(to db: Transaction) throws { try apply(to: db, upTo: latest) }

  func apply(to db: Transaction, upTo latest: Int) throws {
    try db.run("CREATE TABLE IF NOT EXISTS pacer_meta (key TEXT PRIMARY KEY, value ANY) STRICT")
    let current: Int = try db.get(.format) ?? 0
    guard current < latest else { return }
    for format in (max(0, current) + 1)...latest {
      for script in scripts where script.format == format {
        try db.connection.execute(script: script.text)
      }
    }
    // A new store has no rows to go through.
    for backfill in backfills where current > 0 && backfill.format ?? 0 > current {
      try backfill.begin(in: db)
    }
    try db.set(.format, to: latest)
  }

  /// The names of the backfills that an upgrade began, and that no scheduler has finished yet.
  package func unfinishedBackfills(in db: Transaction) throws -> [String] {
    try backfills.filter { try db.get($0.cursor) != nil }.map(\.name)
  }

  func refuseNewer(_ format: Int, path: String) throws {
    guard format > latest else { return }
    throw Failure.input(
      "\(path) has store format \(format), but this pacer knows formats up to \(latest)",
      remedy: "Upgrade pacer.")
  }
}

/// A pass over every row of a table, too long for one transaction. A scheduler makes it in paced
/// batches and keeps its place in the store, so any process carries on where another stopped.
package struct Backfill: Sendable {
  package let name: String
  package let table: SQL
  /// The upgrade to this format begins it. Nil if something else does.
  let format: Int?

  package init(_ name: String, over table: SQL, format: Int?) {
    self.name = name
    self.table = table
    self.format = format
  }

  /// The `rowid` of the last row done. Unset unless the pass is under way.
  package var cursor: Meta<Int64> { Meta("\(name)_cursor") }

  package func begin(in db: Transaction) throws { try db.set(cursor, to: 0) }
}
