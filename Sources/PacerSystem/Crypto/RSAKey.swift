import CCrypto

/// A private RSA key, which signs as RS256: PKCS #1 v1.5 over SHA-256.
package struct RSAKey: Sendable {
  private let pem: Secret

  package init(pem: Secret) throws {
    self.pem = pem
    _ = try signature(of: [0])
  }

  package func signature(of message: [UInt8]) throws -> [UInt8] {
    guard let key = load() else {
      throw Failure.input("the private key cannot be read", remedy: "Give it as unencrypted PEM.")
    }
    let context: OpaquePointer? = EVP_MD_CTX_new()
    defer {
      EVP_MD_CTX_free(context)
      EVP_PKEY_free(key)
    }
    var length: Int = max(0, Int(EVP_PKEY_get_size(key)))
    var signature = [UInt8](repeating: 0, count: length)
    guard context != nil, EVP_PKEY_is_a(key, "RSA") == 1,
      EVP_DigestSignInit(context, nil, EVP_sha256(), nil, key) == 1,
      EVP_DigestSign(context, &signature, &length, message, message.count) == 1
    else { throw Failure.input("the private key cannot sign", remedy: "Give an RSA key.") }
    return Array(signature.prefix(length))
  }

  private func load() -> OpaquePointer? {
    pem.revealed.bytes.withUnsafeBytes { bytes in
      guard let source = BIO_new_mem_buf(bytes.baseAddress, Int32(clamping: bytes.count)) else {
        return nil
      }
      defer { BIO_free(source) }
      // Without a callback, an encrypted key would ask the terminal for its passphrase.
      return PEM_read_bio_PrivateKey(source, nil, { _, _, _, _ in -1 }, nil)
    }
  }
}
