import PacerSystem
import PacerTime

/// What can still be learnt from the file that a restore replaces. It may be missing or damaged,
/// in whole or in part.
package final class ReplacedStore {
  /// Nil unless the file is a later or earlier state of the store being restored.
  private var db: Transaction?
  /// Why the last question went unanswered.
  package private(set) var obstacle: String = "it is missing or empty"

  private let path: String

  /// Between the store's name and the time, in the name that a replaced file is kept under.
  static let mark: String = ".replaced-"

  init(at path: String, by copy: Transaction) throws {
    self.path = path
    // SQLite would delete the log of an empty file.
    guard Files.status(of: path)?.size ?? 0 > 0 else { return }
    db = try tolerating { Transaction(connection: try Connection(path: path), now: .earliest) }
    let facts: (isSandbox: Bool, identity: String?)? = try read {
      (try $0.get(.isSandbox) == true, try $0.get(.identity))
    }
    guard let facts else {
      db = nil
      return
    }
    guard try facts.isSandbox == (copy.get(.isSandbox) == true) else {
      throw Failure.input(
        "\(path) is a \(facts.isSandbox ? "sandbox" : "live store"), and the backup is not",
        remedy: "Check the file's name, or give --db a new path.")
    }
    if try facts.identity != copy.get(.identity) {
      (db, obstacle) = (nil, "it is a different store from the backup's")
    }
  }

  /// Nil if the file cannot say.
  package func read<Value>(_ body: (Transaction) throws -> Value) throws -> Value? {
    guard let db else { return nil }
    return try tolerating { try body(db) }
  }

  /// The files that earlier restores replaced, newest first. They may hold subjects that the
  /// current file lacks, because it was itself restored from an older backup.
  package func predecessors(of copy: Transaction) throws -> [ReplacedStore] {
    let (folder, prefix): (String, String) = (
      Files.folder(of: path), Files.name(of: path) + Self.mark
    )
    return try Files.names(in: folder)
      .filter { $0.hasPrefix(prefix) && ($0.last == "Z" || $0.last?.isNumber == true) }
      .sorted(by: >)
      .compactMap { name in try tolerating { try ReplacedStore(at: "\(folder)/\(name)", by: copy) }
      }
  }

  /// A sandbox's clock never goes back.
  func carryClock(to copy: Transaction) throws {
    guard let time = try read({ try $0.get(.fakeNow) }) ?? nil else { return }
    try copy.set(.fakeNow, to: max(time, copy.get(.fakeNow) ?? time))
  }

  /// Other programs keep keys as cursors, so no key may be given out twice. If the replaced file
  /// cannot say which it gave out last, each sequence jumps by the Unix time in milliseconds, which
  /// is more than any store can have used, even over two restores.
  func carryKeys(to copy: Transaction, realTime: Instant) throws {
    let tables: [String] = try copy.all(
      """
      SELECT name FROM sqlite_schema
      WHERE type = 'table' AND name GLOB 'pacer_*' AND sql LIKE '%AUTOINCREMENT%'
      """)
    for table in tables {
      let query: SQL = "SELECT seq FROM sqlite_sequence WHERE name = \(table)"
      let own: Int = try copy.count(query)
      let last: SQL =
        try read { try $0.count(query) }.map { "max(\(own), \($0))" }
        ?? "\(own) + \(realTime.milliseconds)"
      try copy.run("DELETE FROM sqlite_sequence WHERE name = \(table)")
      try copy.run("INSERT INTO sqlite_sequence (name, seq) VALUES (\(table), \(last))")
    }
  }

  private func tolerating<Value>(_ body: () throws -> Value) throws -> Value? {
    do {
      return try body()
    } catch let error as StoreError where !error.isBusy {
      obstacle = error.message
    } catch let failure as Failure {
      obstacle = failure.cause
    }
    return nil
  }
}
