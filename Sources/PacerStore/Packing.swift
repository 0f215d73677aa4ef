import PacerSystem

/// Text that is often a UUID, which is then stored as its 16 bytes; with one more if in capitals.
package struct PackedText: Storable {
  package let text: String

  private static let hyphens: [Int] = [8, 13, 18, 23]

  package init(_ text: String) { self.text = text }

  package init(sqlValue: SQLValue) throws {
    guard case .blob(let bytes) = sqlValue, (16...17).contains(bytes.count) else {
      text = try String(sqlValue: sqlValue)
      return
    }
    text = Self.uuid(bytes)
  }

  package var sqlValue: SQLValue {
    guard text.utf8.count == 36 else { return .text(text) }
    let digits: [UInt8] = text.utf8.filter { $0 != UInt8(ascii: "-") }.map {
      ($0.isDigit ? $0 : $0 &+ 9) & 0xF
    }
    guard digits.count == 32 else { return .text(text) }
    var bytes: [UInt8] = (0..<16).map { digits[2 * $0] << 4 | digits[2 * $0 + 1] }
    if text.utf8.contains(where: \.isCapital) { bytes.append(0) }
    return Self.uuid(bytes) == text ? .blob(bytes) : .text(text)
  }

  /// The values that a column may have for it, since format 1 packed none.
  package var forms: [SQLValue] {
    if case .blob(let bytes) = sqlValue { [.blob(bytes), .text(text)] } else { [.text(text)] }
  }

  private static func uuid(_ bytes: [UInt8]) -> String {
    let letters = UInt8(ascii: bytes.count > 16 ? "A" : "a")
    var written: [UInt8] = []
    written.reserveCapacity(36)
    for byte in bytes.prefix(16) {
      if hyphens.contains(written.count) { written.append(UInt8(ascii: "-")) }
      for digit in [byte >> 4, byte & 0xF] {
        written.append(digit < 10 ? UInt8(ascii: "0") + digit : letters + digit - 10)
      }
    }
    return String(decoding: written, as: UTF8.self)
  }
}

/// A few whole numbers, each in as few bytes as it needs: seven bits to a byte, lowest first, and
/// the top bit set if more follow. The lowest bit of all is the sign, after 1 is added for nil.
package struct PackedNumbers: Storable {
  package let numbers: [Int?]

  package init(_ numbers: [Int?]) { self.numbers = numbers }

  package init(sqlValue: SQLValue) throws {
    var (numbers, code, shift): ([Int?], UInt, UInt) = ([], 0, 0)
    for byte in try [UInt8](sqlValue: sqlValue) {
      code |= UInt(byte & 0x7F) << shift
      shift += 7
      guard shift <= 56 else { throw sqlValue.mismatch("packed numbers") }
      guard byte < 0x80 else { continue }
      numbers.append(code == 0 ? nil : Int((code - 1) >> 1) ^ -Int((code - 1) & 1))
      (code, shift) = (0, 0)
    }
    self.numbers = numbers
  }

  package var sqlValue: SQLValue {
    var bytes: [UInt8] = []
    for number in numbers {
      var code: UInt = number.map { UInt(bitPattern: $0 << 1 ^ $0 >> 63) &+ 1 } ?? 0
      while code >= 0x80 {
        bytes.append(UInt8(code & 0x7F) | 0x80)
        code >>= 7
      }
      bytes.append(UInt8(code))
    }
    return .blob(bytes)
  }
}
