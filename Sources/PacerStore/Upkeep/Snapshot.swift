import PacerSystem
import PacerTime

/// A copy of a whole sandbox, the app's tables included, to which tests can put it back.
package struct Snapshot {
  package let path: String
  package let store: Store

  package init(of store: Store) throws {
    guard try store.read({ try $0.get(.isSandbox) }) == true else {
      throw Failure.input(
        "\(store.location.path) is a live store, and only a sandbox has a snapshot",
        remedy: "Use 'pacer backup', or copy it with 'pacer sandbox FROM TO'.")
    }
    self.store = store
    path = store.location.sidecar("-snapshot")
  }

  /// In place of any earlier one. Returns the sandbox's time.
  package func take() throws -> Instant {
    let copy = try TemporaryDatabase(
      of: store.connection, in: Files.folder(of: path), isAlive: store.isAlive, checkStop: {})
    try withExtendedLifetime(copy) {
      try Files.giveIfRoot(copy.path, toOwnerOf: Files.status(of: store.location.path))
      try Files.moveDurably(copy.path, to: path)
    }
    return try store.read(\.now)
  }

  package func requireOne() throws { _ = try open() }

  /// One commit, which other programs see on the connections that they have. Returns the time.
  package func restore() throws -> Instant {
    try store.connection.copyPages(from: open(), checkStop: {})
    return try store.read(\.now)
  }

  private func open() throws -> Connection {
    let remedy: String = "Take one with 'pacer sandbox snapshot' or POST /v1/admin/snapshot."
    guard Files.exists(path) else {
      throw Failure.input("there is no snapshot of this sandbox", remedy: remedy)
    }
    let connection = try Connection(path: path)
    let db = Transaction(connection: connection, now: .earliest)
    guard try db.storedFormat() == store.location.migrations.latest,
      try db.get(.identity) == store.read({ try $0.get(.identity) })
    else {
      throw Failure.input("\(path) is of another store, or an older format", remedy: remedy)
    }
    return connection
  }
}
