import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem

/// A store's key file. The store keeps a fingerprint of its key, so that no other passes for it.
struct KeyFile {
  private let path: String
  private let store: Store

  private static let fingerprint: Meta<String> = Meta("key_fingerprint")
  private static let remedy: String =
    "Put your copy back or, if it is lost for good, run 'pacer init --new-key'."

  init(at path: String, of store: Store) {
    self.path = path
    self.store = store
  }

  /// A key that is missing, unreadable or another store's comes back with a `fault`.
  func read() throws -> SealingKey {
    var key: SealingKey = .random()
    do {
      guard Files.exists(path) else { throw Failure.work("there is no key file at \(path)") }
      key = try .load(from: path)
      guard try isOwn(key) else { throw Failure.work("\(path) is not this store's key") }
    } catch let failure as Failure where !failure.isPassing {
      key.fault = .work(failure.cause, remedy: failure.remedy ?? Self.remedy)
    }
    return key
  }

  /// A store that has no fingerprint yet takes any key that opens its waiting mail.
  func isOwn(_ key: SealingKey) throws -> Bool {
    try store.read { db in
      try db.get(Self.fingerprint).map(key.fingerprints.contains)
        ?? Outbox(key: key).opensWhatIsWaiting(in: db)
    }
  }

  /// Makes the key of a store that has none on record, and records a rotation.
  func establish(isNewStore: Bool = false) throws {
    if !Files.exists(path), try isOwn(.random()) {
      _ = try SealingKey.loadOrCreate(at: path)
      if !isNewStore { Log.warn("there was no key file, so a new one was made", ["path": path]) }
    }
    let key: SealingKey = try read()
    guard key.fault == nil,
      try store.read({ try $0.get(Self.fingerprint) }) != key.fingerprints.first
    else { return }
    do {
      try store.atLastKnownTime {
        try store.write { try $0.set(Self.fingerprint, to: key.fingerprints.first) }
      }
    } catch  where error.mayPass {
      Log.warn("the key will be recorded at the next start", ["error": "\(error)"])
    }
  }

  /// Takes the file that is there as the store's key, or else makes one.
  func adopt(by actor: Actor) throws {
    let key: SealingKey = try .loadOrCreate(at: path)
    try store.write { db in
      guard try db.get(Self.fingerprint) != key.fingerprints.first else { return }
      try db.set(Self.fingerprint, to: key.fingerprints.first)
      try db.audit.record("store.new_key", on: Files.resolved(path), by: actor)
    }
  }
}

extension Configuration {
  func keyFile(of store: Store) -> KeyFile { KeyFile(at: keyPath, of: store) }
}
