extension JSON {
  /// The value on one line.
  package var text: String {
    var output: [UInt8] = []
    write(to: &output)
    return String(utf8: output)
  }

  private func write(to output: inout [UInt8]) {
    switch self {
    case .null: output += "null".utf8
    case .bool(let flag): output += String(flag).utf8
    case .integer(let number): output += String(number).utf8
    case .number(let number): output += (number.isFinite ? String(number) : "null").utf8
    case .string(let text): Self.write(text, to: &output)
    case .array(let elements):
      output.append(UInt8(ascii: "["))
      for (index, element) in elements.enumerated() {
        if index > 0 { output.append(UInt8(ascii: ",")) }
        element.write(to: &output)
      }
      output.append(UInt8(ascii: "]"))
    case .object(let fields):
      output.append(UInt8(ascii: "{"))
      for (index, field) in fields.enumerated() {
        if index > 0 { output.append(UInt8(ascii: ",")) }
        Self.write(field.name, to: &output)
        output.append(UInt8(ascii: ":"))
        field.value.write(to: &output)
      }
      output.append(UInt8(ascii: "}"))
    }
  }

  private static func write(_ text: String, to output: inout [UInt8]) {
    output.append(UInt8(ascii: "\""))
    defer { output.append(UInt8(ascii: "\"")) }
    var text: String = text
    let isPlain: Bool = text.withUTF8 { bytes in
      guard bytes.allSatisfy({ (0x20..<0x7F).contains($0) && $0 != 0x22 && $0 != 0x5C }) else {
        return false
      }
      output.append(contentsOf: bytes)
      return true
    }
    if isPlain { return }
    for scalar in text.unicodeScalars {
      switch scalar {
      case "\"", "\\": output += [UInt8(ascii: "\\"), UInt8(ascii: scalar)]
      case "\n": output += #"\n"#.utf8
      case " "..."~": output.append(UInt8(ascii: scalar))
      case _ where scalar.steersDisplay:
        output += (#"\u"# + [UInt8(scalar.value >> 8), UInt8(scalar.value & 0xFF)].hex).utf8
      default: output += scalar.utf8
      }
    }
  }
}
