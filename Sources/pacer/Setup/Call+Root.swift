import Glibc
import PacerEngine
import PacerStore
import PacerSystem

extension Call {
  /// Under root, becomes the user whose jobs these are.
  func leaveRoot(for location: StoreLocation) throws {
    guard SystemUser.isRoot, !arguments.has(.asRoot), let user = location.serviceUser, user.id != 0
    else { return }
    try user.become()
    Output.note("Running as \(user.name), outside any service's sandbox. --as-root stays root.")
    // Root's own folder may be closed to that user, and commands need one to start in.
    if location.path.hasPrefix("/"), !Files.exists(Files.resolved(".") + "/."),
      chdir(Files.folder(of: location.path)) != 0
    {
      throw Failure.system("cannot enter \(Files.folder(of: location.path))")
    }
  }

  /// Root in a unit, a crontab or a container is root on purpose. At a prompt it may not be.
  func leaveRootIfTyped() throws {
    guard SystemUser.isRoot, Environment["SUDO_USER"] != nil || Output.canAsk else { return }
    try leaveRoot(for: Configuration(arguments).location)
  }
}

extension StoreLocation {
  /// Whoever last ran the daemon, or else owns the store, which may be the app's own file.
  var serviceUser: SystemUser? {
    let owners: [SystemUser] = [Heartbeat.path(self), path].compactMap { Files.status(of: $0) }
      .map(SystemUser.init(ownerOf:))
    return owners.first { $0.id != 0 } ?? owners.first
  }
}
