import CCrypto

/// A bcrypt hash. bcrypt silently stops at 72 bytes or a NUL, so Pacer gives it an HMAC of the
/// password instead and tags the result. Untagged hashes are imported ones.
package struct PasswordHash: Sendable, Parsable {
  /// Each step doubles the work; beyond these a sign-in would take many seconds.
  package static let costs: ClosedRange<Int> = 4...16
  private static let tag: String = "$hmac-sha256"
  private static let longestPlainBytes: Int = 72

  private let bcrypt: String
  package let cost: Int
  private let isImported: Bool

  package var text: String { isImported ? bcrypt : Self.tag + bcrypt }

  package init(parsing text: String) throws {
    let text: String = text.trimmed
    isImported = !text.hasPrefix(Self.tag)
    bcrypt = isImported ? text : String(text.dropFirst(Self.tag.count))
    let parts: [Substring] = bcrypt.split(separator: "$", omittingEmptySubsequences: false)
    guard parts.count == 4, parts[0].isEmpty, ["2a", "2b", "2y"].contains(parts[1]),
      parts[2].count == 2, parts[2].allSatisfy(\.isNumber), let cost = Int(parts[2]),
      parts[3].count == 53,
      parts[3].allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || "./".contains($0)) })
    else {
      throw Failure.input(
        "the value is not a bcrypt hash",
        remedy: "Give all 60 characters of a hash that starts with $2a$, $2b$ or $2y$.")
    }
    self.cost = try Self.checked(cost)
  }

  package init(hashing password: Secret, cost: Int) throws {
    self.cost = try Self.checked(cost)
    var buffer = [CChar](repeating: 0, count: Int(CRYPT_GENSALT_OUTPUT_SIZE))
    let salt: [CChar] = Random.bytes(16).map { CChar(truncatingIfNeeded: $0) }
    let room = Int32(buffer.count)
    guard crypt_gensalt_rn("$2b$", UInt(cost), salt, Int32(salt.count), &buffer, room) != nil else {
      throw Self.unavailable
    }
    let setting = String(
      utf8: buffer.prefix { $0 != 0 }.map { UInt8(truncatingIfNeeded: $0) })
    let composed = Secret(password.revealed.composed)
    bcrypt = try Self.hash(Self.prehash(composed, setting: setting), setting: setting)
    isImported = false
  }

  /// Compares the bytes as they are given. An imported hash covers the first 72, as it did in the
  /// system that made it.
  package func matches(_ password: Secret) throws -> Bool {
    let plain: [UInt8] = Array(password.revealed.utf8.prefix(Self.longestPlainBytes))
    let phrase: [UInt8] = isImported ? plain : Self.prehash(password, setting: bcrypt)
    // The work is done either way, so that the time taken reveals nothing.
    return Digest.areEqual(try Self.hash(phrase, setting: bcrypt).bytes, bcrypt.bytes)
      && !phrase.contains(0)
  }

  /// Whether a match shows that all of the password is right, and not only its start.
  package func coversAll(of password: Secret) -> Bool {
    !isImported || password.revealed.utf8.count < Self.longestPlainBytes
  }

  package func needsUpgrade(cost: Int) -> Bool { isImported || self.cost < cost }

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
