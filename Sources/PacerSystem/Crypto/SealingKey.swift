import Glibc

/// Encrypts and signs with the keys in a file, one a line in base64. The first line seals and signs
/// and every line opens and verifies, so adding a line at the top rotates the key.
package struct SealingKey: Sendable {
  private static let fileMode: mode_t = 0o640

  private let current: [UInt8]
  private let retired: [[UInt8]]
  /// Why this is not the key that it should be. It then seals nothing, since the right key could
  /// never open that.
  package var fault: Failure?

  /// For each line in order, a name that gives nothing away.
  package var fingerprints: [String] {
    ([current] + retired).map { Array(Self.signature(of: "name".bytes, key: $0).prefix(8)).hex }
  }

  package static func random() -> SealingKey {
    SealingKey(current: Random.bytes(AESGCM.keyBytes), retired: [])
  }

  package static func load(from path: String) throws -> SealingKey {
    let remedy: String = "Restore the file from a backup; each line is 32 bytes in base64."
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
    return SealingKey(current: current, retired: Array(keys.dropFirst()))
  }

  /// Processes that race to create the file all end up with the same key.
  package static func loadOrCreate(at path: String) throws -> SealingKey {
    if !Files.exists(path) { try create(at: path) }
    return try load(from: path)
  }

  private static func create(at path: String) throws {
    let folder: String = Files.folder(of: path)
    let draft: String = "\(folder)/.\(Files.name(of: path)).\(Random.bytes(8).hex).part"
    let file: Descriptor = try Descriptor(
      Glibc.open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, fileMode), name: path)
    defer { unlink(draft) }
    try file.write((random().current.base64 + "\n").bytes)
    try file.flushToDisk()
    // Unlike a rename, a link never replaces the key of a process that got there first.
    guard fchmod(file.number, fileMode) == 0, link(draft, path) == 0 || errno == EEXIST else {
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
    for key in [current] + retired {
      if let message = AESGCM.open(sealed, key: key) { return message }
    }
    throw Failure.work(
      "sealed data is damaged, or was sealed with a key that is not in the key file",
      remedy: "Restore the key file that belongs to this store.")
  }

  package func sign(_ message: [UInt8]) -> [UInt8] { Self.signature(of: message, key: current) }

  package func verifies(_ signature: [UInt8], of message: [UInt8]) -> Bool {
    ([current] + retired).contains {
      Digest.areEqual(signature, Self.signature(of: message, key: $0))
    }
  }

  private static func signature(of message: [UInt8], key: [UInt8]) -> [UInt8] {
    Digest.hmacSHA256(message, key: Digest.hmacSHA256("pacer signing key".bytes, key: key))
  }
}

extension SealingKey: CustomReflectable {
  package var customMirror: Mirror { Mirror(self, children: [:]) }
}
