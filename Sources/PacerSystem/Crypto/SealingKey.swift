import Glibc

/// Encrypts and signs with the keys in a file, one a line in base64. The first line seals and signs
/// and every line opens and verifies. So do the keys of a keyring: those that have been retired,
/// sealed under their successor.
package struct SealingKey: Sendable {
  private static let fileMode: mode_t = 0o640
  /// As a comment, so that any reader of the format passes over it.
  private static let keyringMark: String = "# keyring "

  private let current: [UInt8]
  /// Newest first.
  private var retired: [[UInt8]]
  /// Set if this is not the store's proper key. Sealing then throws this failure, since the proper
  /// key could never open the result.
  package var fault: Failure?

  /// For each key in order, a name that gives nothing away.
  package var fingerprints: [String] {
    ([current] + retired).map { Array(Self.signature(of: "name".bytes, key: $0).prefix(8)).hex }
  }

  package static func random() -> SealingKey {
    SealingKey(current: Random.bytes(AESGCM.keyBytes), retired: [])
  }

  package static func load(from path: String) throws -> SealingKey {
    let remedy: String = "Put your copy of the file back; each line is 32 bytes in base64."
    var keys: [[UInt8]] = []
    let lines: [Substring] = try Files.readText(path)
      .split(separator: "\n", omittingEmptySubsequences: false)
    for (index, line) in lines.map(\.trimmed).enumerated() where !line.isEmpty && line.first != "#"
    {
      guard let key = [UInt8](base64: line), key.count == AESGCM.keyBytes else {
        throw Failure.input("\(path):\(index + 1): this is not a key", remedy: remedy)
      }
      keys.append(key)
    }
    guard let current = keys.first else {
      throw Failure.input("\(path) holds no key", remedy: remedy)
    }
    var key = SealingKey(current: current, retired: Array(keys.dropFirst()))
    for line in lines where line.hasPrefix(keyringMark) {
      key.add(keyring: [UInt8](base64: line.dropFirst(keyringMark.count).trimmed) ?? [])
    }
    return key
  }

  /// A new key, with this one retired.
  package func rotated() -> SealingKey {
    SealingKey(current: Random.bytes(AESGCM.keyBytes), retired: [current] + retired)
  }

  package func keyring() throws -> [UInt8] { try seal(retired.flatMap { $0 }) }

  /// Adds the retired keys in a sealed keyring. A keyring that none of these keys opens was sealed
  /// by a key that is gone, and is ignored.
  package mutating func add(keyring: [UInt8]) {
    guard keyring.count > AESGCM.addedBytes else { return }
    let joined: [UInt8] = opened(keyring) ?? []
    let older: [[UInt8]] = stride(from: 0, to: joined.count, by: AESGCM.keyBytes)
      .map { Array(joined[$0...].prefix(AESGCM.keyBytes)) }.filter { $0 != current }
    retired = retired.filter { !older.contains($0) } + older
  }

  /// Takes the place of the file in one step, with its owner and mode.
  package func replace(fileAt path: String) throws {
    let text: String = "\(current.base64)\n\(Self.keyringMark)\(try keyring().base64)\n"
    try Files.replace(Files.resolved(path), with: text.bytes)
  }

  /// Processes that race to create the file all end up with the same key.
  package static func loadOrCreate(at path: String) throws -> SealingKey {
    if !Files.exists(path) { try create(at: path) }
    return try load(from: path)
  }

  private static func create(at path: String) throws {
    let folder: String = Files.folder(of: path)
    let temporary: String = "\(folder)/.\(Files.name(of: path)).\(Random.bytes(8).hex).part"
    let file = try Descriptor(
      Glibc.open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, fileMode), name: path)
    defer { unlink(temporary) }
    try file.write((random().current.base64 + "\n").bytes)
    try file.flushToDisk()
    // Unlike a rename, a link never replaces the key of a process that got there first.
    guard fchmod(file.number, fileMode) == 0, link(temporary, path) == 0 || errno == EEXIST else {
      throw Failure.system("cannot create \(path)")
    }
    try Descriptor(reading: folder).flushToDisk()
  }

  package func requireSound() throws {
    if let fault { throw fault }
  }

  package func seal(_ message: [UInt8]) throws -> [UInt8] {
    try requireSound()
    return try AESGCM.seal(message, key: current)
  }

  package func open(_ sealed: [UInt8]) throws -> [UInt8] {
    if let message = opened(sealed) { return message }
    throw Failure.work(
      "sealed data is damaged, or was sealed with a key that is not in the key file",
      remedy: "Restore the key file that belongs to this store.")
  }

  package func sign(_ message: [UInt8]) -> [UInt8] { Self.signature(of: message, key: current) }

  /// By every key, newest first.
  package func signatures(of message: [UInt8]) -> [[UInt8]] {
    ([current] + retired).map { Self.signature(of: message, key: $0) }
  }

  package func verifies(_ signature: [UInt8], of message: [UInt8]) -> Bool {
    signatures(of: message).contains { Digest.areEqual(signature, $0) }
  }

  /// Stands for personal text in the store, and stays the same through rotations.
  package func pseudonym(of text: String) -> [UInt8] {
    Self.signature(of: text.bytes, key: retired.last ?? current)
  }

  private func opened(_ sealed: [UInt8]) -> [UInt8]? {
    ([current] + retired).lazy.compactMap { AESGCM.open(sealed, key: $0) }.first
  }

  private static func signature(of message: [UInt8], key: [UInt8]) -> [UInt8] {
    Digest.hmacSHA256(message, key: Digest.hmacSHA256("pacer signing key".bytes, key: key))
  }
}

extension SealingKey: CustomReflectable {
  package var customMirror: Mirror { Mirror(self, children: [:]) }
}
