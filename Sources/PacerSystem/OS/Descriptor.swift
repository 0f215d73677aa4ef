import Glibc

/// An open file, pipe or socket, closed when the last reference goes.
package final class Descriptor: Sendable {
  package let number: Int32
  /// What error messages call it.
  package let name: String

  /// Takes over the result of a system call, and throws if that call failed.
  package init(_ number: Int32, name: String) throws {
    guard number >= 0 else { throw Failure.system("cannot open \(name)") }
    self.number = number
    self.name = name
  }

  package convenience init(reading path: String) throws {
    // Opening standard input afresh is refused if it is another user's pipe, as under sudo.
    let number: Int32 =
      path == "/dev/stdin"
      ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC)
    guard number >= 0 else {
      throw Failure.system("cannot read \(path)", kind: .input).blaming(path)
    }
    try self.init(number, name: path)
  }

  package convenience init(path: String, flags: Int32, mode: mode_t = 0o660) throws {
    try self.init(open(path, flags | O_CLOEXEC, mode), name: path)
  }

  deinit { close(number) }

  /// How many the process may have open.
  package static var limit: Int {
    var limits = rlimit()
    return getrlimit(Int32(RLIMIT_NOFILE.rawValue), &limits) == 0
      ? Int(clamping: limits.rlim_cur) : .max
  }

  /// Whether the process is out of descriptors, or nearly so.
  package static var areScarce: Bool {
    let spare: [Int32] = (0..<16).map { _ in open("/", O_RDONLY | O_CLOEXEC) }
    for number in spare where number >= 0 { close(number) }
    return spare.contains { $0 < 0 }
  }

  /// Up to `count` bytes; none at the end of the file.
  package func read(upTo count: Int) throws -> [UInt8] {
    try [UInt8](unsafeUninitializedCapacity: count) { buffer, filled in
      let result: Int = retryingInterrupts { Glibc.read(number, buffer.baseAddress, count) }
      guard result >= 0 else {
        throw Failure.system("cannot read \(name)", kind: .input).blaming(name)
      }
      filled = result
    }
  }

  package func seek(to offset: Int) throws {
    guard lseek(number, offset, SEEK_SET) >= 0 else { throw Failure.system("cannot read \(name)") }
  }

  package func write(_ bytes: [UInt8]) throws {
    guard writeAll(bytes, to: number) else { throw Failure.system("cannot write \(name)") }
  }

  package func flushToDisk() throws {
    guard fsync(number) == 0 else { throw Failure.system("cannot write \(name)") }
  }
}

/// Returns false, with `errno` set, if the bytes could not all be written.
package func writeAll(_ bytes: [UInt8], to descriptor: Int32) -> Bool {
  var rest: ArraySlice<UInt8> = bytes[...]
  while !rest.isEmpty {
    let written: Int = retryingInterrupts {
      rest.withUnsafeBytes { write(descriptor, $0.baseAddress, $0.count) }
    }
    guard written > 0 else { return false }
    rest = rest.dropFirst(written)
  }
  return true
}

package func retryingInterrupts<Result: BinaryInteger>(_ call: () -> Result) -> Result {
  while true {
    let result: Result = call()
    if result >= 0 || errno != EINTR { return result }
  }
}

extension Failure {
  /// Explains the system call that has just failed.
  package static func system(_ action: String, code: Int32 = errno, kind: Kind = .work) -> Failure {
    let cause: String = "\(action): \(String(cString: strerror(code)).lowercased())"
    if let remedy = remedy(forShortage: code) {
      return Failure.work(cause, remedy: remedy).because(.passing)
    }
    let remedy: String? =
      switch code {
      case ENOENT, ENOTDIR, EISDIR: "Check the path."
      case EACCES, EPERM, EROFS: "Check its owner and permissions."
      default: nil
      }
    return Failure(kind: kind, cause: cause, remedy: remedy)
  }

  /// Nil unless the code says that the machine has run out of something.
  package static func remedy(forShortage code: Int32) -> String? {
    switch code {
    case ENOSPC, EDQUOT, EFBIG: "Free some disk space."
    case EMFILE, ENFILE: "Raise the limit on open files."
    case ENOMEM, ENOBUFS, EAGAIN: "Free some memory, or raise the limit on processes."
    default: nil
    }
  }
}
