import CSQLite
import PacerSystem
import PacerTime

extension Meta<Instant> {
  package static var lastBackup: Meta { Meta("last_backup_at") }
  static var lastLogTrim: Meta { Meta("last_log_trim_at") }
}

extension StoreLocation {
  static let sqliteSuffixes: [String] = ["-wal", "-shm", "-journal"]
}

extension Store {
  /// Writes a checked copy of the whole file, as of one instant, and returns its size. Writers
  /// carry on meanwhile. `checkStop` may throw to abandon it.
  package func backUp(
    to path: String, sealedWith key: SealingKey? = nil, checkStop: () throws -> Void
  ) throws -> Int {
    try refuseAsCopy(path)
    let folder: String = Files.folder(of: path)
    let temporary: TemporaryDatabase =
      try key.map { try sealedCopy(in: folder, with: $0, checkStop: checkStop) }
      ?? TemporaryDatabase(of: connection, in: folder, isAlive: isAlive, checkStop: checkStop)
    try withExtendedLifetime(temporary) {
      try Files.setPermissions(0o640, of: temporary.path)
      try Files.giveIfRoot(temporary.path, toOwnerOf: Files.status(of: location.path))
      try Descriptor(reading: temporary.path).flushToDisk()
      try Files.addName(path, to: temporary.path)
    }
    return Files.status(of: path)?.size ?? 0
  }

  /// The copy in clear is made beside the store, so that none of it reaches the other volume.
  private func sealedCopy(in folder: String, with key: SealingKey, checkStop: () throws -> Void)
    throws -> TemporaryDatabase
  {
    let sealed = try TemporaryDatabase(in: folder, isAlive: isAlive)
    let clear = try TemporaryDatabase(
      of: connection, in: Files.folder(of: location.walPath), isAlive: isAlive,
      checkStop: checkStop)
    try withExtendedLifetime(clear) {
      try SealedFile.seal(clear.path, to: sealed.path, with: key, checkStop: checkStop)
    }
    try SealedFile.open(sealed.path, with: key) { _ in try checkStop() }
    return sealed
  }

  /// Checks Pacer's tables and their indexes, without the write lock. Returns how many.
  package func checkOwnTables(checkStop: () throws -> Void) throws -> Int {
    let tables: [String] = try read {
      try $0.all("SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB 'pacer_*'")
    }
    for table in tables { try connection.checkIntegrity(of: table, checkStop: checkStop) }
    return tables.count
  }

  /// Empties the write-ahead log and gives its space back. False if others kept it in use.
  ///
  /// SQLite's own TRUNCATE checkpoint is open to the WAL-reset bug. But the first commit after a
  /// whole checkpoint starts the log again, and cuts the file to its connection's limit.
  package func trimLog() throws -> Bool { try trimLog(toBytes: Self.trimmedLogBytes) }

  /// Leaves no page of any earlier commit in the log's file. Returns true once the file is so small
  /// that it can hold only the commit that restarted the log.
  package func eraseLog() throws -> Bool {
    let frameBytes: Int = try read { try $0.count("PRAGMA page_size") } + 24
    // Cached pages have not been scrubbed, and a later commit would put them in the log again.
    defer { sqlite3_db_release_memory(connection.handle) }
    return try trimLog(toBytes: 32 + 3 * frameBytes)
  }

  /// Starts the log again, and leaves nothing of the old one in its file. Unlike `eraseLog`, it
  /// succeeds however much others write meanwhile. False if a reader kept the old log in use.
  package func restartLog() throws -> Bool {
    let before: String = try cutLog { $1 }
    _ = try eraseLog()
    return try cutLog { $1 != before }
  }

  /// Checkpoints the log and shrinks it if it is large, unless the store is busy. The app's
  /// connections never checkpoint, so the log grows while Pacer writes nothing; and a log that grew
  /// during a long read does not shrink by itself.
  package func tidyLog() throws {
    do {
      guard location.walBytes > 0, try gate.checkpoint(connection, isUrgent: false), isLogLarge
      else { return }
      _ = try atLastKnownTime { try trimLog(toBytes: Self.trimmedLogBytes, tries: 1) }
    } catch let error as StoreError where error.isBusy {
      log.debug("the log stays for now", ["error": "\(error)"])
    }
  }

  /// Whether it is past what Pacer's own checkpoints keep it to.
  package var isLogLarge: Bool { location.walBytes > Self.largeLogBytes }

  private func trimLog(toBytes limit: Int, tries: Int = 10) throws -> Bool {
    try connection.execute(script: "PRAGMA journal_size_limit = 0")
    let outcome: Result<Bool, any Error> = Result {
      for round in 0..<tries {
        if round > 0 { Thread.sleep(microseconds: 20_000) }
        if try gate.checkpoint(connection, isUrgent: true) {
          try write { db in
            // Removed first, since a commit that changes nothing does not reach the log.
            try db.set(.lastLogTrim, to: nil)
            try db.set(.lastLogTrim, to: db.now)
          }
          if location.walBytes <= limit { return true }
        }
      }
      return false
    }
    try connection.execute(script: "PRAGMA journal_size_limit = \(Checkpointer.walSizeLimit)")
    return try outcome.get()
  }

  private static let largeLogBytes: Int = 4 << 20
  private static let trimmedLogBytes: Int = 1 << 20

  package func refuseAsCopy(_ path: String) throws {
    let folder: String = Files.folder(of: path)
    guard !path.hasSuffix("/"), !path.isEmpty, Files.status(of: path)?.isFolder != true else {
      throw Failure.input("\(path) is a folder", remedy: "Name a new file in it.")
    }
    guard Files.status(of: folder)?.isFolder == true else {
      throw Failure.input("there is no folder \(folder)", remedy: "Create it, or check the path.")
    }
    let own: [String] =
      StoreLocation.sqliteSuffixes + [
        "", "-lock", "-daemon", "-control", "-logs", "-mail", "-snapshot", ".key",
      ]
    guard !own.map(location.sidecar).contains("\(Files.resolved(folder))/\(Files.name(of: path))")
    else {
      throw Failure.input("\(path) is one of the store's own files", remedy: "Choose another name.")
    }
    // SQLite would apply a log that it found beside the copy.
    if let taken = ["", "-wal", "-journal"].map({ path + $0 }).first(where: Files.isTaken) {
      throw Failure.input(
        "\(taken) already exists", remedy: "Choose another name, or remove that file first.")
    }
  }
}
