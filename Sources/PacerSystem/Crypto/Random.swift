/// Unpredictable values from the kernel's generator.
package enum Random {
  package static func bytes(_ count: Int) -> [UInt8] {
    if let standIn = Thread.standIn { return standIn.randomBytes(count) }
    var generator = SystemRandomNumberGenerator()
    var bytes: [UInt8] = []
    while bytes.count < count { withUnsafeBytes(of: generator.next() as UInt64) { bytes += $0 } }
    return Array(bytes.prefix(count))
  }

  package static func digits(_ count: Int) -> String {
    (0..<count).map { _ in String(Int.random(in: 0...9)) }.joined()
  }

  /// 256 bits, safe in a URL.
  package static func token() -> String { bytes(32).base64URL }
}
