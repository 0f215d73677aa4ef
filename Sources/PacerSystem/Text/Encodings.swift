private let hexDigits: [UInt8] = "0123456789abcdef".bytes
private let base64Digits: [UInt8] =
  "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".bytes

extension [UInt8] {
  /// Nil unless the text is pairs of hexadecimal digits.
  package init?(hex text: String) {
    let digits: [UInt8] = text.compactMap(\.hexDigitValue).map(UInt8.init)
    guard digits.count == text.count, digits.count.isMultiple(of: 2) else { return nil }
    self = stride(from: 0, to: digits.count, by: 2).map { digits[$0] << 4 | digits[$0 + 1] }
  }

  package var hex: String {
    String(utf8: flatMap { [hexDigits[Int($0 >> 4)], hexDigits[Int($0 & 15)]] })
  }

  package var base64: String {
    var output: [UInt8] = []
    output.reserveCapacity(count / 3 * 4 + 4)
    for start in stride(from: 0, to: count, by: 3) {
      let length: Int = Swift.min(3, count - start)
      var bits: Int = 0
      for offset in 0..<length { bits |= Int(self[start + offset]) << (16 - 8 * offset) }
      for digit in 0..<4 {
        let value: Int = bits >> (18 - 6 * digit) & 63
        output.append(digit <= length ? base64Digits[value] : UInt8(ascii: "="))
      }
    }
    return String(utf8: output)
  }

  /// Base64 that is safe in a URL, without padding.
  package var base64URL: String {
    String(base64.compactMap { $0 == "=" ? nil : $0 == "+" ? "-" : $0 == "/" ? "_" : $0 })
  }

  /// Reads either base64 alphabet, padded or not.
  package init?(base64 text: String) {
    self = []
    var bits: Int = 0
    var bitCount: Int = 0
    for byte in text.utf8 where byte != UInt8(ascii: "=") {
      let urlSafe: Int? = byte == UInt8(ascii: "-") ? 62 : byte == UInt8(ascii: "_") ? 63 : nil
      guard let value = urlSafe ?? base64Digits.firstIndex(of: byte) else { return nil }
      bits = (bits << 6 | value) & 0xFFFF
      bitCount += 6
      if bitCount >= 8 {
        bitCount -= 8
        append(UInt8(truncatingIfNeeded: bits >> bitCount))
      }
    }
  }
}
