import CLinux
import Glibc

extension Files {
  /// Unlike `exists`, this is true of a link that leads nowhere.
  package static func isTaken(_ path: String) -> Bool {
    var info = stat()
    return lstat(path, &info) == 0
  }

  package static func areSame(_ first: String, _ second: String) -> Bool {
    status(of: first).map { $0.identity == status(of: second)?.identity } ?? false
  }

  package static func isWritable(_ path: String) -> Bool { access(path, R_OK | W_OK) == 0 }

  package static func isExecutable(_ path: String) -> Bool {
    access(path, X_OK) == 0 && status(of: path)?.isFolder == false
  }

  /// What an ordinary user may still write to the file system that holds `path`.
  package static func freeBytes(at path: String) throws -> Int {
    var info = statvfs()
    guard statvfs(path, &info) == 0 else { throw Failure.system("cannot measure \(path)") }
    return Int(clamping: info.f_bavail.multipliedReportingOverflow(by: info.f_frsize).partialValue)
  }

  package static func setPermissions(_ mode: mode_t, of path: String) throws {
    guard chmod(path, mode) == 0 else { throw Failure.system("cannot protect \(path)") }
  }

  package static func give(_ path: String, toOwnerOf model: Status) throws {
    guard lchown(path, model.owner, model.group) != 0 else { return }
    throw Failure.work(
      "cannot give \(path) to user \(model.owner) and group \(model.group)",
      remedy: "Run this as that user, or as root.")
  }

  package static func share(_ path: String, withGroupOf model: Status) throws {
    guard status(of: path)?.group != model.group, lchown(path, .max, model.group) != 0 else {
      return
    }
    throw Failure.system("cannot give \(path) to group \(model.group)")
  }

  /// Changes the owner only when run as root, whose files the service could not otherwise open.
  package static func giveIfRoot(_ path: String, toOwnerOf model: Status?) throws {
    if geteuid() == 0, let model { try give(path, toOwnerOf: model) }
  }

  /// Changes what a file holds in one step, and keeps its owner and mode.
  package static func replace(_ path: String, with bytes: [UInt8]) throws {
    guard let old = status(of: path) else { throw Failure.system("cannot read \(path)") }
    let temporary: String = "\(folder(of: path))/.\(name(of: path)).\(Random.bytes(8).hex).part"
    defer { unlink(temporary) }
    let number: Int32 = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
    guard number >= 0 else { throw Failure.system("cannot replace \(path)") }
    try Descriptor(number, name: path).write(bytes)
    try setPermissions(old.permissions, of: temporary)
    if geteuid() == 0 || status(of: temporary)?.group != old.group {
      try give(temporary, toOwnerOf: old)
    }
    try moveDurably(temporary, to: path)
  }

  /// Gives a file a second name, and never replaces one that exists. On a file system without hard
  /// links, the file is moved.
  package static func addName(_ destination: String, to source: String) throws {
    if link(source, destination) != 0 {
      let code: Int32 = errno
      guard [EPERM, EOPNOTSUPP].contains(code), !isTaken(destination),
        rename(source, destination) == 0
      else { throw Failure.system("cannot write \(destination)", code: code) }
    }
    try Descriptor(reading: folder(of: destination)).flushToDisk()
  }
}

extension Int {
  /// A number of bytes, for people.
  package var asFileSize: String {
    if self >= 10_000_000_000 { return "\((self / 1_000_000_000).grouped) GB" }
    return self >= 10_000_000 ? "\((self / 1_000_000).grouped) MB" : "\((self / 1000).grouped) kB"
  }
}
