import PacerSystem

/// The encodings that providers take. In each, a value cannot end itself or start another.
struct RequestBody {
  typealias Field = (name: String, value: String)

  let type: String
  let bytes: [UInt8]

  static func json(_ value: JSON) -> RequestBody {
    RequestBody(type: "application/json", bytes: value.text.bytes)
  }

  static func form(_ fields: [Field]) -> RequestBody {
    let pairs: [String] = fields.map { "\($0.name)=\($0.value.percentEncoded())" }
    return RequestBody(
      type: "application/x-www-form-urlencoded", bytes: pairs.joined(separator: "&").bytes)
  }

  /// The boundary is random, so no text can be written to contain it.
  static func multipart(_ fields: [Field]) -> RequestBody {
    let boundary: String = Random.bytes(16).hex
    let parts: [String] = fields.map {
      "--\(boundary)\r\nContent-Disposition: form-data; name=\"\($0.name)\"\r\n\r\n\($0.value)\r\n"
    }
    return RequestBody(
      type: "multipart/form-data; boundary=\(boundary)",
      bytes: (parts.joined() + "--\(boundary)--\r\n").bytes)
  }
}

extension String {
  func percentEncoded(keeping extra: String = "") -> String {
    let marks: [UInt8] = ("-._~" + extra).bytes
    return String(
      utf8: utf8.flatMap { (byte: UInt8) -> [UInt8] in
        let isPlain: Bool = byte.isLowercaseOrDigit || byte.isCapital || marks.contains(byte)
        return isPlain ? [byte] : ("%" + [byte].hex.uppercased()).bytes
      })
  }
}
