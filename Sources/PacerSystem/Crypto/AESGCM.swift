import CCrypto

/// AES-256-GCM. A sealed message is the nonce, the ciphertext and the tag, in that order.
enum AESGCM {
  static let keyBytes: Int = 32
  static let addedBytes: Int = nonceBytes + tagBytes
  private static let nonceBytes: Int = 12
  private static let tagBytes: Int = 16

  static func seal(_ message: [UInt8], key: [UInt8]) throws -> [UInt8] {
    let nonce: [UInt8] = Random.bytes(nonceBytes)
    var tag = [UInt8](repeating: 0, count: tagBytes)
    guard let ciphertext = run(message, key: key, nonce: nonce, tag: &tag, isSealing: true) else {
      throw Failure.work("libcrypto cannot encrypt", remedy: "Check the OpenSSL installation.")
    }
    return nonce + ciphertext + tag
  }

  /// Nil if the message was altered, or sealed with another key.
  static func open(_ sealed: [UInt8], key: [UInt8]) -> [UInt8]? {
    guard sealed.count >= addedBytes else { return nil }
    let nonce: [UInt8] = Array(sealed.prefix(nonceBytes))
    let ciphertext: [UInt8] = Array(sealed.dropFirst(nonceBytes).dropLast(tagBytes))
    var tag: [UInt8] = sealed.suffix(tagBytes)
    return run(ciphertext, key: key, nonce: nonce, tag: &tag, isSealing: false)
  }

  private static func run(
    _ input: [UInt8], key: [UInt8], nonce: [UInt8], tag: inout [UInt8], isSealing: Bool
  ) -> [UInt8]? {
    guard let length = Int32(exactly: input.count), let context = EVP_CIPHER_CTX_new() else {
      return nil
    }
    defer { EVP_CIPHER_CTX_free(context) }
    var output = [UInt8](repeating: 0, count: input.count + tagBytes)
    var written: Int32 = 0
    // GCM does not pad, so the final step writes nothing.
    guard EVP_CipherInit_ex(context, EVP_aes_256_gcm(), nil, key, nonce, isSealing ? 1 : 0) == 1,
      EVP_CipherUpdate(context, &output, &written, input, length) == 1,
      isSealing || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_SET_TAG, Int32(tagBytes), &tag) == 1,
      EVP_CipherFinal_ex(context, &output, &written) == 1,
      !isSealing || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_GET_TAG, Int32(tagBytes), &tag) == 1
    else { return nil }
    return Array(output.prefix(input.count))
  }
}
