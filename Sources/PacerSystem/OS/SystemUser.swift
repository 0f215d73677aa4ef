import Glibc

/// An account on this machine.
package struct SystemUser: Sendable {
  package let name: String
  package let id: uid_t
  private let group: gid_t
  private let home: String

  package static var isRoot: Bool { geteuid() == 0 }

  package init?(id: uid_t) { self.init(getpwuid(id)) }

  package init?(named name: String) { self.init(getpwnam(name)) }

  /// Also of a file whose owner has no account, as on a container's volume.
  package init(ownerOf file: Files.Status) {
    self = SystemUser(id: file.owner) ?? .init(String(file.owner), file.owner, file.group, "/")
  }

  private init?(_ entry: UnsafeMutablePointer<passwd>?) {
    guard let entry = entry?.pointee else { return nil }
    self.init(
      String(cString: entry.pw_name), entry.pw_uid, entry.pw_gid, String(cString: entry.pw_dir))
  }

  private init(_ name: String, _ id: uid_t, _ group: gid_t, _ home: String) {
    (self.name, self.id, self.group, self.home) = (name, id, group, home)
  }

  /// Gives up root for good. Call it before any thread starts, since it sets variables.
  package func become() throws {
    guard initgroups(name, group) == 0, setgid(group) == 0, setuid(id) == 0 else {
      throw Failure.system("cannot become the user \(name)")
    }
    for (key, value) in [("HOME", home), ("USER", name), ("LOGNAME", name)] {
      setenv(key, value, 1)
    }
  }
}
