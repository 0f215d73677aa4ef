import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem

/// A store's key file. The store keeps a fingerprint of its key, so that no other passes for it.
struct KeyFile {
  private let path: String
  private let store: Store

  private static let fingerprint: Meta<String> = .init("key_fingerprint")
  /// The retired keys, so that links signed before a rotation still work once the key file no
  /// longer holds their key.
  private static let keyring: Meta<[UInt8]> = .init("keyring")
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
      key = try store.read(load)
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
      if !isNewStore {
        store.log.warn("there was no key file, so a new one was made", ["path": path])
      }
    }
    let key: SealingKey = try read()
    guard key.fault == nil,
      try store.read({ try $0.get(Self.fingerprint) }) != key.fingerprints.first
    else { return }
    do {
      _ = try store.atLastKnownTime {
        // Read again under the lock, since another process may have rotated it meanwhile.
        try Outbox(key: store.write { try Self.record(load(in: $0), in: $0) }).reseal(in: store)
      }
    } catch  where error.mayPass {
      store.log.warn("the key will be recorded at the next start", ["error": "\(error)"])
    }
  }

  /// Returns how many messages it sealed again. The new file holds the old key in its keyring, so
  /// nothing is lost if this stops at any point, or if another process still seals with that.
  func rotate(by actor: Actor) throws -> Int {
    try read().requireSound()
    let key: SealingKey = try store.write { db in
      let key: SealingKey = try load(in: db).rotated()
      try key.replace(fileAt: path)
      try db.audit.record("store.rotate_key", on: Files.resolved(path), by: actor)
      return try Self.record(key, in: db)
    }
    return try Outbox(key: key).reseal(in: store)
  }

  /// A backup may be older than the last rotation, and know nothing of the key that is now in use.
  static func carry(at path: String, from replaced: ReplacedStore, to copy: Transaction) throws {
    guard case .success(var key) = Result(catching: { try SealingKey.load(from: path) }),
      let (name, ring) = try replaced.read({ (try $0.get(fingerprint), try $0.get(keyring)) }),
      let name, key.fingerprints.contains(name)
    else { return }
    key.add(keyring: ring ?? [])
    try record(key, in: copy)
  }

  /// For a copy, which is to have a key of its own.
  static func forget(in copy: Transaction) throws {
    try copy.set(fingerprint, to: nil)
    try copy.set(keyring, to: nil)
  }

  /// Takes the file that is there as the store's key, or else makes one.
  func adopt(by actor: Actor) throws {
    _ = try SealingKey.loadOrCreate(at: path)
    try store.write { db in
      let key: SealingKey = try load(in: db)
      guard try db.get(Self.fingerprint) != key.fingerprints.first else { return }
      try Self.record(key, in: db)
      try db.audit.record("store.new_key", on: Files.resolved(path), by: actor)
    }
  }

  private func load(in db: Transaction) throws -> SealingKey {
    var key: SealingKey = try .load(from: path)
    key.add(keyring: try db.get(Self.keyring) ?? [])
    return key
  }

  @discardableResult
  private static func record(_ key: SealingKey, in db: Transaction) throws -> SealingKey {
    try db.set(fingerprint, to: key.fingerprints.first)
    try db.set(keyring, to: key.keyring())
    return key
  }
}

extension Configuration {
  func keyFile(of store: Store) -> KeyFile { KeyFile(at: keyPath, of: store) }
}
