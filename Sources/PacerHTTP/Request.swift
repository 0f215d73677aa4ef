import PacerSystem

package struct Request: Sendable {
  package let method: String
  /// As sent, without the query.
  package let path: String
  package let query: String
  /// By lower-case name. Repeated ones are joined by commas.
  package let headers: [String: String]
  let keepsAlive: Bool
  package internal(set) var body: [UInt8] = []
  /// The address at the other end of the socket; nil on a Unix socket.
  package internal(set) var peer: String?

  /// The path's parts, decoded after splitting so that `%2F` stays inside one.
  package func segments() throws -> [String] {
    try path.utf8.split(separator: UInt8(ascii: "/")).map { try percentDecoded($0, plus: "+") }
  }

  package func queryFields() throws -> [(name: String, value: String)] {
    try formFields(query.bytes)
  }

  package func cookie(_ name: String) -> String? {
    (headers["cookie"] ?? "").split { $0 == ";" || $0 == "," }.compactMap {
      $0.trimmed.cut(at: "=")
    }
    .first { $0.before == name }?.after
  }
}

/// Reads `application/x-www-form-urlencoded`.
package func formFields(_ bytes: [UInt8]) throws -> [(name: String, value: String)] {
  try bytes.split(separator: UInt8(ascii: "&")).map { pair in
    let name: ArraySlice<UInt8> = pair.prefix { $0 != UInt8(ascii: "=") }
    return (
      try percentDecoded(name, plus: " "),
      try percentDecoded(pair.dropFirst(name.count + 1), plus: " ")
    )
  }
}

private func percentDecoded(_ bytes: some Sequence<UInt8>, plus: Unicode.Scalar) throws -> String {
  var output: [UInt8] = []
  var iterator = bytes.makeIterator()
  while let byte = iterator.next() {
    guard byte == UInt8(ascii: "%") else {
      output.append(byte == UInt8(ascii: "+") ? UInt8(ascii: plus) : byte)
      continue
    }
    guard let high = iterator.next()?.hexValue, let low = iterator.next()?.hexValue else {
      throw ProtocolError(400, "a % is not followed by two hexadecimal digits")
    }
    output.append(UInt8(high * 16 + low))
  }
  guard let text = String(validating: output, as: UTF8.self) else {
    throw ProtocolError(400, "the address or form is not UTF-8")
  }
  return text
}

extension UInt8 {
  var hexValue: Int? { self < 0x80 ? Character(Unicode.Scalar(self)).hexDigitValue : nil }
}

/// A request that breaks HTTP or a limit.
package struct ProtocolError: Error, Equatable {
  package let status: Int
  package let reason: String

  package init(_ status: Int, _ reason: String) {
    self.status = status
    self.reason = reason
  }
}
