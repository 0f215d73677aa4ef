extension StringProtocol {
  package var trimmed: String {
    let text = String(self)
    if text.utf8.first?.isVisibleASCII == true, text.utf8.last?.isVisibleASCII == true {
      return text
    }
    guard let first = firstIndex(where: { !$0.isWhitespace }),
      let last = lastIndex(where: { !$0.isWhitespace })
    else { return "" }
    return String(self[first...last])
  }

  package var nonEmpty: String? { isEmpty ? nil : String(self) }

  /// Lower-case letters and digits only, so that `Smart Premium` matches `smart_premium`.
  package var folded: String {
    let text = String(self)
    guard text.utf8.allSatisfy({ $0 < 0x80 }) else {
      return text.lowercased().filter { $0.isLetter || $0.isNumber }
    }
    return String(unsafeUninitializedCapacity: text.utf8.count) { buffer in
      var count: Int = 0
      for byte in text.utf8 where byte.isCapital || byte.isLowercaseOrDigit {
        buffer[count] = byte | 0x20
        count += 1
      }
      return count
    }
  }

  /// Folded, and without the marks that Turkish and Arabic are as often typed without.
  package var looselyFolded: String {
    let text: String = folded
    if text.utf8.allSatisfy({ $0 < 0x80 }) { return text }
    let letters: [Unicode.Scalar] = text.composed.unicodeScalars.filter {
      $0.properties.generalCategory != .nonspacingMark && $0 != "ـ"
    }
    return String(String.UnicodeScalarView(letters.map { unmarked[$0] ?? $0 }))
  }

  /// The text with control characters spelled out, so it cannot forge a line or steer a terminal.
  package var printable: String {
    let text = String(self)
    if text.utf8.allSatisfy({ $0.isVisibleASCII || $0 == UInt8(ascii: " ") }) { return text }
    var result: String = ""
    for scalar in unicodeScalars {
      if scalar.steersDisplay {
        result += scalar.escaped(asASCII: true)
      } else {
        result.unicodeScalars.append(scalar)
      }
    }
    return result
  }

  /// Outside text as an error message shows it: quoted, printable and short.
  package var quoted: String { "'\(clipped(to: 80).printable)'" }

  package func clipped(to length: Int) -> String {
    let scalars: [Unicode.Scalar] = Array(unicodeScalars.prefix(length + 1))
    guard scalars.count > length else { return String(self) }
    return String(String.UnicodeScalarView(scalars.prefix(length - 1))) + "…"
  }

  /// The text before and after the first `separator`.
  package func cut(at separator: Character) -> (before: String, after: String)? {
    let text = String(self)
    return text.firstIndex(of: separator).map {
      (String(text[..<$0]), String(text[text.index(after: $0)...]))
    }
  }
}

extension String {
  /// Invalid UTF-8 becomes U+FFFD.
  package init(utf8 bytes: some Collection<UInt8>) {
    self.init(decoding: bytes, as: UTF8.self)
  }

  package var bytes: [UInt8] { Array(utf8) }

  /// In Unicode's form NFC, where a letter and its accent are one code point if they can be.
  package var composed: String {
    var units: [UInt8] = []
    // The standard library's only public way to this, without Foundation.
    _withNFCCodeUnits { units.append($0) }
    return String(utf8: units)
  }
}

extension Unicode.Scalar {
  /// Whether it is an order to a terminal, breaks the line, or reorders the text after it.
  package var steersDisplay: Bool {
    switch value {
    case 0..<0x20, 0x7F...0x9F, 0x2028...0x202E, 0x2066...0x2069: true
    default: false
    }
  }

  /// Whether it shows the letters after it in an order that they were not written in.
  package var overridesDirection: Bool { value == 0x202D || value == 0x202E }
}

/// Asking a `Character` what it is costs a search of Unicode's tables. Most text needs only these.
extension UInt8 {
  package var isVisibleASCII: Bool { self > 0x20 && self < 0x7F }
  package var isDigit: Bool { self >= UInt8(ascii: "0") && self <= UInt8(ascii: "9") }
  package var isCapital: Bool { self >= UInt8(ascii: "A") && self <= UInt8(ascii: "Z") }
  package var isLowercaseOrDigit: Bool {
    isDigit || self >= UInt8(ascii: "a") && self <= UInt8(ascii: "z")
  }
}

extension BinaryInteger {
  @_specialize(where Self == Int)
  package func padded(to width: Int) -> String {
    let digits = String(self)
    if digits.utf8.count >= width { return digits }
    return String(repeating: "0", count: width - digits.utf8.count) + digits
  }

  /// With a comma between thousands.
  package var grouped: String {
    if self < 0 { return "-" + magnitude.grouped }
    return self < 1000 ? String(self) : (self / 1000).grouped + "," + (self % 1000).padded(to: 3)
  }

  /// `1 member`, `2,000 members`.
  @_specialize(where Self == Int)
  package func counting(_ noun: String, plural: String? = nil) -> String {
    "\(grouped) \(self == 1 ? noun : plural ?? noun + "s")"
  }
}

private let unmarked: [Unicode.Scalar: Unicode.Scalar] = Dictionary(
  uniqueKeysWithValues: zip("ıçğöşüâîأإآةى".unicodeScalars, "icgosuaiاااهي".unicodeScalars))
