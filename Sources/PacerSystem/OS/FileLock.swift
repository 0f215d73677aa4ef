import CLinux
import Glibc

/// An advisory lock on a file, held until this object or the process ends.
package final class FileLock: Sendable {
  private let file: Descriptor

  /// Nil if another holder is in the way.
  package init?(path: String, exclusive: Bool) throws {
    file = try Descriptor(path: path, flags: O_RDONLY | O_CREAT)
    guard flock(file.number, (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0 else {
      if errno == EWOULDBLOCK { return nil }
      throw Failure.system("cannot lock \(path)")
    }
  }
}
