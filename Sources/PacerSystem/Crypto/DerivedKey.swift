import CCrypto

/// A password as Django stores it with PBKDF2 or scrypt. Pacer checks these, and makes none.
package struct DerivedKey: Sendable {
  package enum Scheme: String, CaseIterable, Sendable {
    case pbkdf2SHA256 = "pbkdf2_sha256"
    case pbkdf2SHA1 = "pbkdf2_sha1"
    case scrypt
  }

  package let scheme: Scheme
  /// PBKDF2's iterations, or scrypt's N.
  let work: Int
  /// Scrypt's r and p.
  private var shape: (blockSize: Int, parallelism: Int) = (1, 1)
  private let salt: [UInt8]
  private let key: [UInt8]

  /// Beyond these a sign-in would take many seconds, or the daemon's memory.
  private static let iterations: ClosedRange<Int> = 1...10_000_000
  private static let largestMemory: Int = 128 << 20
  private static let mostMixing: Int = 1 << 22

  /// `parts` follow the scheme's name, between dollar signs.
  init(_ scheme: Scheme, parts: [Substring]) throws {
    guard parts.count == (scheme == .scrypt ? 5 : 3), let work = Int(parts[0]), !parts[1].isEmpty,
      let key = [UInt8](base64: String(parts[parts.count - 1])),
      key.count == [.pbkdf2SHA256: 32, .pbkdf2SHA1: 20, .scrypt: 64][scheme]
    else {
      throw Failure.input(
        "the value is not a whole \(scheme.rawValue) hash", remedy: "Give all that Django stores.")
    }
    (self.scheme, self.work, salt, self.key) = (scheme, work, Array(parts[1].utf8), key)
    _ = try locating("\(scheme.rawValue) work") { try work.within(Self.iterations) }
    guard scheme == .scrypt else { return }
    shape = (Int(parts[2]) ?? 0, Int(parts[3]) ?? 0)
    guard work > 1, work.nonzeroBitCount == 1, (2...64).contains(shape.blockSize),
      (1...64).contains(shape.parallelism), 128 * work * shape.blockSize <= Self.largestMemory,
      work * shape.blockSize * shape.parallelism <= Self.mostMixing
    else {
      throw Failure.input(
        "these scrypt parameters are out of range", remedy: "Invite the member instead.")
    }
  }

  func matches(_ password: Secret) throws -> Bool {
    Digest.areEqual(try derive(password, work: work), key)
  }

  /// Does the work by which checking this one would outlast a check of `checked`.
  package func outlast(_ checked: DerivedKey?, with password: Secret) throws {
    let done: Int = checked.map { $0.scheme == scheme ? $0.work : 0 } ?? 0
    guard done < work else { return }
    _ = try derive(password, work: scheme == .scrypt ? work : work - done)
  }

  private func derive(_ password: Secret, work: Int) throws -> [UInt8] {
    let phrase: [CChar] = password.revealed.utf8.map(CChar.init(truncatingIfNeeded:))
    var derived = [UInt8](repeating: 0, count: key.count)
    let status: Int32 =
      scheme == .scrypt
      ? EVP_PBE_scrypt(
        phrase, phrase.count, salt, salt.count, UInt64(work), UInt64(shape.blockSize),
        UInt64(shape.parallelism), UInt64(2 * Self.largestMemory), &derived, key.count)
      : PKCS5_PBKDF2_HMAC(
        phrase, Int32(clamping: phrase.count), salt, Int32(clamping: salt.count), Int32(work),
        scheme == .pbkdf2SHA1 ? EVP_sha1() : EVP_sha256(), Int32(key.count), &derived)
    guard status == 1 else {
      throw Failure.work("libcrypto cannot compute \(scheme.rawValue)", remedy: "Free some memory.")
    }
    return derived
  }
}
