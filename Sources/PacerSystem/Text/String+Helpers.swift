extension StringProtocol {
  package var trimmed: String {
    guard let first = firstIndex(where: { !$0.isWhitespace }),
      let last = lastIndex(where: { !$0.isWhitespace })
    else { return "" }
    return String(self[first...last])
  }

  package var nonEmpty: String? { isEmpty ? nil : String(self) }

  /// Lower-case letters and digits only, so that `Smart Premium` matches `smart_premium`.
  package var folded: String { lowercased().filter { $0.isLetter || $0.isNumber } }

  /// The text with control characters spelled out, so it cannot forge a line or steer a terminal.
  package var printable: String {
    var result: String = ""
    for scalar in unicodeScalars {
      if scalar.properties.generalCategory == .control {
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
    firstIndex(of: separator).map { (String(self[..<$0]), String(self[index(after: $0)...])) }
  }
}

extension String {
  /// Invalid UTF-8 becomes U+FFFD.
  package init(utf8 bytes: some Collection<UInt8>) {
    self.init(decoding: bytes, as: UTF8.self)
  }

  package var bytes: [UInt8] { Array(utf8) }
}

extension BinaryInteger {
  package func padded(to width: Int) -> String {
    let digits: String = String(self)
    return String(repeating: "0", count: Swift.max(0, width - digits.count)) + digits
  }

  /// With a comma between thousands.
  package var grouped: String {
    if self < 0 { return "-" + magnitude.grouped }
    return self < 1000 ? String(self) : (self / 1000).grouped + "," + (self % 1000).padded(to: 3)
  }

  /// `1 member`, `2,000 members`.
  package func counting(_ noun: String, plural: String? = nil) -> String {
    "\(grouped) \(self == 1 ? noun : plural ?? noun + "s")"
  }
}
