import CLinux
import Glibc

/// An advisory lock on a file, held until this object or the process ends.
package final class FileLock: Sendable {
  private let file: Descriptor

  // Linux's commands for locks that belong to an open file, which Glibc does not declare.
  private static let testOpenFileLock: Int32 = 36
  static let setOpenFileLock: Int32 = 37

  /// Nil if another holder is in the way.
  package init?(path: String, exclusive: Bool) throws {
    file = try Descriptor(path: path, flags: O_RDONLY | O_CREAT)
    guard flock(file.number, (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0 else {
      if errno == EWOULDBLOCK { return nil }
      throw Failure.system("cannot lock \(path)")
    }
  }

  /// Also locks one byte, at an offset derived from `process`. The kernel releases that lock when
  /// the process ends, so other processes can tell whether it is alive, from any PID namespace.
  package func sign(as process: ProcessIdentity) throws {
    var byte: flock = Self.byte(of: process, type: F_RDLCK)
    guard fcntl(file.number, Self.setOpenFileLock, &byte) == 0 else {
      throw Failure.system("cannot lock \(file.name)")
    }
  }

  /// Whether another holder has signed as `process`.
  package func isSigned(by process: ProcessIdentity) throws -> Bool {
    var byte: flock = Self.byte(of: process, type: F_WRLCK)
    guard fcntl(file.number, Self.testOpenFileLock, &byte) == 0 else {
      throw Failure.system("cannot test the locks on \(file.name)")
    }
    return byte.l_type != F_UNLCK
  }

  private static func byte(of process: ProcessIdentity, type: Int32) -> flock {
    var range = flock()
    range.l_type = Int16(type)
    range.l_start = Digest.sha256(process.rawValue.bytes).prefix(7).reduce(0) { $0 << 8 | Int($1) }
    range.l_len = 1
    return range
  }
}
