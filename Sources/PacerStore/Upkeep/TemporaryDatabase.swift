import CSQLite
import Glibc
import PacerSystem

/// A copy of a database, in a file that goes away unless it is given its real name.
final class TemporaryDatabase {
  let path: String

  private static let prefix: String = "pacer-draft."

  /// An empty file.
  init(in folder: String, isAlive: (ProcessIdentity) throws -> Bool = \.isSeenRunning) throws {
    try Self.removeAbandoned(in: folder, isAlive: isAlive)
    let maker: String = ProcessIdentity.current.rawValue.bytes.base64URL
    path = "\(folder)/\(Self.prefix)\(maker).\(Random.bytes(4).hex)"
    let number: Int32 = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
    guard number >= 0 else { throw Failure.system("cannot write in \(folder)") }
    close(number)
  }

  convenience init(
    of source: Connection, in folder: String, isChecked: Bool = true,
    isAlive: (ProcessIdentity) throws -> Bool = \.isSeenRunning, checkStop: () throws -> Void
  ) throws {
    try self.init(in: folder, isAlive: isAlive)
    try copyPages(from: source, checkStop: checkStop)
    guard isChecked else { return }
    let copy: Connection = try connect(calling: source.path)
    // One file, which can be read from a folder that cannot be written.
    try copy.execute(script: "PRAGMA journal_mode = DELETE")
    try copy.checkIntegrity(checkStop: checkStop)
  }

  convenience init(
    unsealing backup: String, with key: SealingKey, in folder: String, checkStop: () throws -> Void
  ) throws {
    try self.init(in: folder)
    let file = try Descriptor(path: path, flags: O_WRONLY)
    try SealedFile.open(backup, with: key) { piece in
      try checkStop()
      try file.write(piece)
    }
  }

  deinit { for suffix in StoreLocation.sqliteSuffixes + ["-lock", ""] { unlink(path + suffix) } }

  func connect(calling name: String) throws -> Connection {
    try Connection(filename: Files.resolved(path), calling: name)
  }

  private func copyPages(from source: Connection, checkStop: () throws -> Void) throws {
    let target: Connection = try connect(calling: "the copy in \(Files.folder(of: path))")
    try target.execute(script: "PRAGMA journal_mode = OFF")
    try target.copyPages(from: source, checkStop: checkStop)
  }

  /// A process that is killed cannot clear up after itself.
  private static func removeAbandoned(in folder: String, isAlive: (ProcessIdentity) throws -> Bool)
    throws
  {
    for name in try Files.names(in: folder) where name.hasPrefix(prefix) {
      let maker: ProcessIdentity? = name.dropFirst(prefix.count).cut(at: ".")
        .flatMap { [UInt8](base64: $0.before) }
        .flatMap { ProcessIdentity(rawValue: String(utf8: $0)) }
      if try maker.map(isAlive) == false { try Files.remove("\(folder)/\(name)") }
    }
  }
}

extension Connection {
  private static let pagesPerStep: Int32 = 1000

  /// Makes this database the same as `source`.
  func copyPages(from source: Connection, checkStop: () throws -> Void) throws {
    // One read transaction spans every step, so that others' commits neither show nor restart it.
    try source.transaction("BEGIN") {
      try source.query("SELECT count(*) FROM sqlite_schema")
      guard let copying = sqlite3_backup_init(handle, "main", source.handle, "main") else {
        return try check(sqlite3_errcode(handle), in: "backup")
      }
      defer { sqlite3_backup_finish(copying) }
      while case let code = sqlite3_backup_step(copying, Self.pagesPerStep), code != SQLITE_DONE {
        guard code == SQLITE_OK else {
          let message = String(cString: sqlite3_errstr(code))
          throw StoreError(code: code, message: message, path: path, statement: "backup")
        }
        try checkStop()
      }
    }
  }
}
