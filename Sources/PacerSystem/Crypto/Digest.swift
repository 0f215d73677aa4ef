import CCrypto

/// These calls fail only without memory or a working libcrypto. They then stop the process, since
/// a digest of zeros would match another.
package enum Digest {
  private static let length: Int = 32

  package static func sha256(_ message: [UInt8]) -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: length)
    let succeeded: Bool = SHA256(message, message.count, &digest) != nil
    precondition(succeeded, "libcrypto cannot compute SHA-256")
    return digest
  }

  package static func hmacSHA256(_ message: [UInt8], key: [UInt8]) -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: length)
    let succeeded: Bool =
      HMAC(EVP_sha256(), key, Int32(clamping: key.count), message, message.count, &digest, nil)
      != nil
    precondition(succeeded, "libcrypto cannot compute HMAC-SHA-256")
    return digest
  }

  /// Takes the same time wherever the two differ.
  package static func areEqual(_ left: [UInt8], _ right: [UInt8]) -> Bool {
    left.count == right.count && CRYPTO_memcmp(left, right, left.count) == 0
  }
}
