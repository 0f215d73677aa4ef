import PacerSystem
import PacerTime

/// Puts a backup in the store's place. All work is done on a temporary copy, and one rename ends
/// it, so a failure at any earlier point leaves the store as it was.
package struct Restore {
  private let location: StoreLocation
  private let backup: String
  private let key: () throws -> SealingKey
  private let checkStop: () throws -> Void
  /// With links followed.
  private let path: String
  /// Whether only Pacer's tables go back, and the app's stay as they are now.
  package var isPacerOnly: Bool = false

  /// `key` is asked for only if the backup is encrypted.
  package init(
    _ location: StoreLocation, from backup: String, key: @escaping () throws -> SealingKey,
    checkStop: @escaping () throws -> Void
  ) {
    self.location = location
    self.backup = backup
    self.key = key
    self.checkStop = checkStop
    path = Files.resolved(location.path)
  }

  /// `adjust` changes the copy before anyone can see it. Returns where the old file is kept.
  package func perform<Value>(adjust: (Transaction, ReplacedStore) throws -> Value) throws
    -> (value: Value, keptAt: String?)
  {
    try refuseMistakenPaths()
    let copy: TemporaryDatabase = try checkedCopy()
    let old: Files.Status? = Files.status(of: path)
    let owner: Files.Status? =
      old ?? Files.status(of: location.lockPath) ?? Files.status(of: Files.folder(of: path))
    return try location.whileAlone {
      try Files.giveIfRoot(location.lockPath, toOwnerOf: owner)
      _ = try soleUse()
      let temporary: TemporaryDatabase = isPacerOnly ? try graft(copy) : copy
      let value: Value = try prepare(temporary, adjust)
      try Files.setPermissions(old?.permissions ?? 0o660, of: temporary.path)
      try Files.giveIfRoot(temporary.path, toOwnerOf: owner)
      if let old { try Files.give(temporary.path, toOwnerOf: old) }
      try checkStop()
      return try withExtendedLifetime((soleUse(), temporary)) {
        let kept: String? = try keepOldFiles()
        try Files.moveDurably(temporary.path, to: path)
        return (value, kept)
      }
    }
  }

  private func refuseMistakenPaths() throws {
    guard Files.status(of: backup)?.isFolder == false else {
      throw Failure.input("there is no file at \(backup)", remedy: "Name one backup file.")
    }
    guard !Files.areSame(backup, path) else {
      throw Failure.input("\(backup) is the store itself", remedy: "Name a backup of it.")
    }
    guard !Files.isTaken(path) || Files.status(of: path)?.isFolder == false else {
      throw Failure.input(
        "\(path) is a folder, or a link to nothing", remedy: "Give --db the store's own path.")
    }
  }

  private func checkedCopy() throws -> TemporaryDatabase {
    let remedy: String = "Choose another backup. Nothing was changed."
    let folder: String = Files.folder(of: path)
    let unsealed: TemporaryDatabase? =
      try SealedFile.isOne(at: backup)
      ? TemporaryDatabase(unsealing: backup, with: key(), in: folder, checkStop: checkStop) : nil
    do {
      let source: Connection = try unsealed?.connect(calling: backup) ?? Connection(path: backup)
      guard let format = try Transaction(connection: source, now: .earliest).storedFormat() else {
        throw Failure.input("\(backup) is not a backup of a Pacer store", remedy: remedy)
      }
      try location.migrations.refuseNewer(format, path: backup)
      guard let unsealed else {
        return try TemporaryDatabase(of: source, in: folder, checkStop: checkStop)
      }
      try source.checkIntegrity(checkStop: checkStop)
      return unsealed
    } catch let error as StoreError where error.isBadFile {
      throw Failure.input("\(backup) cannot be restored: \(error.message)", remedy: remedy)
    }
  }

  /// A copy of the present file, with the backup's tables in place of Pacer's.
  private func graft(_ backup: TemporaryDatabase) throws -> TemporaryDatabase {
    guard Files.exists(path) else {
      throw Failure.input(
        "there is no file at \(location.path)", remedy: "Restore the whole backup.")
    }
    let present = try TemporaryDatabase(
      of: Connection(path: path), in: Files.folder(of: path), checkStop: checkStop)
    let source = Transaction(connection: try backup.connect(calling: self.backup), now: .earliest)
    let target: Connection = try present.connect(calling: "the copy of \(location.path)")
    try source.connection.transaction("BEGIN IMMEDIATE") {
      try location.migrations.apply(to: source)
    }
    _ = try target.transaction("BEGIN IMMEDIATE") {
      try StoreSchema(location.migrations).rebuild(
        in: Transaction(connection: target, now: .earliest), from: source)
    }
    return present
  }

  private func soleUse() throws -> SoleUse? {
    guard Files.exists(path) else { return nil }
    guard let use = try SoleUse(of: path) else {
      throw Failure.work(
        "another program has \(location.path) open",
        remedy:
          "Stop the app's backend, Litestream and any SQLite shell first. Nothing was changed.")
    }
    return use
  }

  private func prepare<Value>(
    _ temporary: TemporaryDatabase, _ adjust: (Transaction, ReplacedStore) throws -> Value
  )
    throws -> Value
  {
    let copy: Connection = try temporary.connect(calling: "the copy of \(backup)")
    copy.log = location.log
    PageScrubber.install(on: copy)
    let value: Value = try copy.transaction("BEGIN IMMEDIATE") {
      let timeless = Transaction(connection: copy, now: .earliest)
      try location.migrations.apply(to: timeless)
      let replaced = try ReplacedStore(at: path, by: timeless)
      try replaced.carryClock(to: timeless)
      try replaced.carryKeys(to: timeless, realTime: location.clock.now)
      let now: Instant = try timeless.get(.fakeNow) ?? location.clock.now
      return try adjust(Transaction(connection: copy, now: now), replaced)
    }
    try copy.useWriteAheadLog()
    return value
  }

  /// Closing a sound store has folded its log in. Any other log goes along under the new name.
  private func keepOldFiles() throws -> String? {
    let stem: String = path + ReplacedStore.mark + location.clock.now.forFileName
    var kept: String = stem
    for number in 2... {
      guard ["", "-wal", "-journal"].contains(where: { Files.isTaken(kept + $0) }) else { break }
      kept = "\(stem)-\(number)"
    }
    if Files.exists(path) { try Files.addName(kept, to: path) }
    for suffix in ["-wal", "-journal"] where Files.exists(path + suffix) {
      try Files.moveDurably(path + suffix, to: kept + suffix)
    }
    try Files.remove(path + "-shm")
    return [kept, kept + "-wal"].first(where: Files.exists)
  }
}

extension Instant {
  /// To the second, and without the colons that some tools and file systems refuse.
  package var forFileName: String { description.prefix(19).replacing(":", with: "-") + "Z" }

  package init?(fileName text: some StringProtocol) {
    guard let (date, time) = text.cut(at: "T"),
      let instant = try? Instant(parsing: "\(date)T\(time.replacing("-", with: ":"))"),
      instant.forFileName == text
    else { return nil }
    self = instant
  }
}
