import CCrypto

/// A stored password. Pacer's own is bcrypt, which silently stops at 72 bytes or a NUL, so it is
/// given an HMAC of the password and the result is tagged. The other forms are imported.
package struct PasswordHash: Sendable, Parsable {
  /// What bcrypt is given, by the tag in front of its hash.
  private enum Input: String, CaseIterable {
    case hmac = "$hmac-sha256"
    case djangoDigest = "bcrypt_sha256$"
    case djangoPlain = "bcrypt$"
    case plain = ""
  }

  private enum Form {
    case bcrypt(String, of: Input, cost: Int)
    case derived(DerivedKey)
  }

  /// Each step doubles the work; beyond these a sign-in would take many seconds.
  package static let costs: ClosedRange<Int> = 4...16
  private static let longestPlainBytes: Int = 72

  package let text: String
  private let form: Form

  /// Nil unless it is bcrypt.
  package var cost: Int? { if case .bcrypt(_, _, let cost) = form { cost } else { nil } }
  package var derivedKey: DerivedKey? { if case .derived(let key) = form { key } else { nil } }

  package init(parsing written: String) throws {
    let text: String = written.trimmed
    self.text = text
    let words: [Substring] = text.split(separator: "$", omittingEmptySubsequences: false)
    if let scheme = DerivedKey.Scheme(rawValue: String(words[0])) {
      form = .derived(try DerivedKey(scheme, parts: Array(words.dropFirst())))
      return
    }
    guard !words.prefix(2).contains(where: { $0.hasPrefix("argon2") }) else {
      throw Failure.input(
        "Pacer cannot check Argon2 hashes",
        remedy: "Leave the hash out, and invite the member to choose a password.")
    }
    let input: Input = Input.allCases.first { text.hasPrefix($0.rawValue) } ?? .plain
    let bcrypt = String(text.dropFirst(input.rawValue.count))
    let parts: [Substring] = bcrypt.split(separator: "$", omittingEmptySubsequences: false)
    guard parts.count == 4, parts[0].isEmpty, ["2a", "2b", "2y"].contains(parts[1]),
      parts[2].count == 2, parts[2].allSatisfy(\.isNumber), let cost = Int(parts[2]),
      parts[3].count == 53,
      parts[3].allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || "./".contains($0)) })
    else {
      throw Failure.input(
        "the value is not a bcrypt hash, nor Django's PBKDF2 or scrypt",
        remedy: "Give the whole hash, or leave it out and invite the member.")
    }
    form = .bcrypt(bcrypt, of: input, cost: try Self.checked(cost))
  }

  package init(hashing password: Secret, cost: Int) throws {
    _ = try Self.checked(cost)
    var buffer = [CChar](repeating: 0, count: Int(CRYPT_GENSALT_OUTPUT_SIZE))
    let salt: [CChar] = Random.bytes(16).map { CChar(truncatingIfNeeded: $0) }
    let room = Int32(buffer.count)
    guard crypt_gensalt_rn("$2b$", UInt(cost), salt, Int32(salt.count), &buffer, room) != nil else {
      throw Self.unavailable
    }
    let setting = String(utf8: buffer.prefix { $0 != 0 }.map { UInt8(truncatingIfNeeded: $0) })
    let composed = Secret(password.revealed.composed)
    let bcrypt: String = try Self.hash(Self.prehash(composed, setting: setting), setting: setting)
    (text, form) = (Input.hmac.rawValue + bcrypt, .bcrypt(bcrypt, of: .hmac, cost: cost))
  }

  /// Compares the bytes as they are given. A plain bcrypt hash covers the first 72, as it did in
  /// the system that made it.
  package func matches(_ password: Secret) throws -> Bool {
    switch form {
    case .derived(let key): return try key.matches(password)
    case .bcrypt(let bcrypt, let input, _):
      let phrase: [UInt8] =
        switch input {
        case .hmac: Self.prehash(password, setting: bcrypt)
        case .djangoDigest: Digest.sha256(password.revealed.bytes).hex.bytes
        case .plain, .djangoPlain: Array(password.revealed.utf8.prefix(Self.longestPlainBytes))
        }
      // The work is done either way, so that the time taken reveals nothing.
      return Digest.areEqual(try Self.hash(phrase, setting: bcrypt).bytes, bcrypt.bytes)
        && !phrase.contains(0)
    }
  }

  /// Whether a match shows that all of the password is right, and not only its start.
  package func coversAll(of password: Secret) -> Bool {
    guard case .bcrypt(_, let input, _) = form, input == .plain || input == .djangoPlain else {
      return true
    }
    return password.revealed.utf8.count < Self.longestPlainBytes
  }

  package func needsUpgrade(cost: Int) -> Bool {
    if case .bcrypt(_, .hmac, let own) = form { own < cost } else { true }
  }

  private static func checked(_ cost: Int) throws -> Int {
    try locating("bcrypt cost") { try cost.within(costs) }
  }

  /// Keyed by the salt, so that unsalted digests leaked elsewhere cannot be tried against it.
  private static func prehash(_ password: Secret, setting: String) -> [UInt8] {
    let salt: [UInt8] = Array(setting.utf8.dropFirst("$2b$00$".count).prefix(22))
    return Digest.hmacSHA256(password.revealed.bytes, key: salt).base64.bytes
  }

  private static func hash(_ bytes: [UInt8], setting: String) throws -> String {
    let phrase: [CChar] = bytes.map { CChar(truncatingIfNeeded: $0) } + [0]
    let size: Int32 = pacer_crypt_workspace_size()
    var workspace = [UInt8](repeating: 0, count: Int(size))
    return try workspace.withUnsafeMutableBytes { memory in
      // Unlike `crypt_r`, this reports failure as null, not as the text `*0`.
      guard let result = crypt_rn(phrase, setting, memory.baseAddress, size) else {
        throw unavailable
      }
      return String(cString: result)
    }
  }

  private static let unavailable: Failure = .work(
    "libcrypt cannot compute bcrypt hashes", remedy: "Install libxcrypt with bcrypt enabled.")
}

extension PasswordHash: CustomReflectable {
  package var customMirror: Mirror { Mirror(self, children: [:]) }
}
