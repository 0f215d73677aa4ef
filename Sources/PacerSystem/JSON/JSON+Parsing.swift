extension JSON: Parsable {
  package static let maximumDepth: Int = 32

  package init(parsing text: String) throws {
    try self.init(bytes: text.bytes)
  }

  package init(bytes: [UInt8]) throws {
    var parser = JSONParser(bytes: bytes)
    self = try parser.document()
  }
}

/// RFC 8259, strictly, and without repeated names, which readers resolve in different ways.
private struct JSONParser {
  let bytes: [UInt8]
  var position: Int = 0

  mutating func document() throws -> JSON {
    let result: JSON = try value(depth: 0)
    skipSpace()
    guard position == bytes.count else { throw failure("expected the end") }
    return result
  }

  private mutating func value(depth: Int) throws -> JSON {
    guard depth <= JSON.maximumDepth else {
      throw failure("nested more than \(JSON.maximumDepth) deep")
    }
    skipSpace()
    if take("{") { return try object(depth: depth) }
    if take("[") { return try array(depth: depth) }
    if take("\"") { return .string(try string()) }
    if take("true") { return .bool(true) }
    if take("false") { return .bool(false) }
    if take("null") { return .null }
    return try number()
  }

  private mutating func object(depth: Int) throws -> JSON {
    var fields: [JSON.Field] = []
    var names: Set<String> = []
    if takeAfterSpace("}") { return .object(fields) }
    repeat {
      guard takeAfterSpace("\"") else { throw failure("expected a name in double quotes") }
      let name: String = try string()
      guard names.insert(name).inserted else { throw failure("\(name.quoted) appears twice") }
      guard takeAfterSpace(":") else { throw failure("expected ':'") }
      fields.append(JSON.Field(name, try value(depth: depth + 1)))
    } while takeAfterSpace(",")
    guard takeAfterSpace("}") else { throw failure("expected ',' or '}'") }
    return .object(fields)
  }

  private mutating func array(depth: Int) throws -> JSON {
    var elements: [JSON] = []
    if takeAfterSpace("]") { return .array(elements) }
    repeat { elements.append(try value(depth: depth + 1)) } while takeAfterSpace(",")
    guard takeAfterSpace("]") else { throw failure("expected ',' or ']'") }
    return .array(elements)
  }

  private mutating func string() throws -> String {
    var content: [UInt8] = []
    while position < bytes.count, bytes[position] >= 0x20 {
      let byte: UInt8 = bytes[position]
      position += 1
      if byte == UInt8(ascii: "\"") {
        guard let text = String(validating: content, as: UTF8.self) else {
          throw failure("the text is not UTF-8")
        }
        return text
      }
      if byte == UInt8(ascii: "\\") { content += try escape().utf8 } else { content.append(byte) }
    }
    throw failure("expected a closing '\"'")
  }

  private static let escapes: [(written: String, meaning: String)] = [
    ("\"", "\""), ("\\", "\\"), ("/", "/"), ("b", "\u{8}"), ("f", "\u{C}"), ("n", "\n"),
    ("r", "\r"), ("t", "\t"),
  ]

  private mutating func escape() throws -> String {
    for (written, meaning) in Self.escapes where take(written) { return meaning }
    guard take("u") else { throw failure("unknown escape") }
    var units: [UInt16] = [try codeUnit()]
    if UTF16.isLeadSurrogate(units[0]), take("\\u") { units.append(try codeUnit()) }
    return String(decoding: units, as: UTF16.self)
  }

  private mutating func codeUnit() throws -> UInt16 {
    let digits = String(utf8: bytes[position...].prefix(4))
    guard digits.utf8.count == 4, digits.allSatisfy(\.isHexDigit),
      let unit = UInt16(digits, radix: 16)
    else { throw failure("expected four hexadecimal digits") }
    position += 4
    return unit
  }

  private mutating func number() throws -> JSON {
    let start: Int = position
    _ = take("-")
    guard take("0") || takeDigits() else { throw failure("expected a value") }
    if take("."), !takeDigits() { throw failure("expected a digit") }
    if take("e") || take("E") {
      _ = take("+") || take("-")
      guard takeDigits() else { throw failure("expected a digit") }
    }
    let text = String(utf8: bytes[start..<position])
    if let integer = Int64(text) { return .integer(integer) }
    guard let number = Double(text), number.isFinite else { throw failure("number too large") }
    return .number(number)
  }

  private mutating func takeDigits() -> Bool {
    let start: Int = position
    while position < bytes.count, (0x30...0x39).contains(bytes[position]) { position += 1 }
    return position > start
  }

  private mutating func take(_ token: String) -> Bool {
    guard bytes[position...].starts(with: token.utf8) else { return false }
    position += token.utf8.count
    return true
  }

  private mutating func takeAfterSpace(_ token: String) -> Bool {
    skipSpace()
    return take(token)
  }

  private mutating func skipSpace() {
    while position < bytes.count, " \t\r\n".utf8.contains(bytes[position]) { position += 1 }
  }

  private func failure(_ cause: String) -> Failure {
    .input("invalid JSON at byte \(position + 1): \(cause)")
  }
}
