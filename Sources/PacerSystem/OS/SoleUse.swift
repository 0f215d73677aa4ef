import Glibc

/// Proof that no other program is using a file. It keeps them out for as long as it lives.
package final class SoleUse {
  private let file: Descriptor

  // Linux's own fcntl commands, which Glibc declares only under _GNU_SOURCE.
  private static let setSignal: Int32 = 10
  private static let setLease: Int32 = 1024

  /// Nil if the file is in use. This process counts too: opening the file again would block.
  package init?(of path: String) throws {
    file = try Descriptor(path: path, flags: O_RDWR)
    var whole = flock()
    whole.l_type = Int16(F_WRLCK)
    guard fcntl(file.number, FileLock.setOpenFileLock, &whole) == 0 else {
      if errno == EAGAIN || errno == EACCES { return nil }
      throw Failure.system("cannot lock \(path)")
    }
    // A SQLite connection that has not read yet holds no lock, but a lease is refused if any other
    // descriptor is open. Where leases are unsupported, the lock has to do. A broken lease raises
    // SIGIO, which would kill this process, so ask for SIGURG, which is ignored.
    guard fcntl(file.number, Self.setSignal, SIGURG) == 0 else { return }
    if fcntl(file.number, Self.setLease, F_WRLCK) != 0 && errno == EAGAIN { return nil }
  }
}
