/// An amount of memory or disk, such as `512M`. Each unit is 1,024 of the last, as for systemd.
package struct ByteSize: Parsable, Comparable, Sendable, CustomStringConvertible {
  package let bytes: Int

  private static let units: [String] = ["", "K", "M", "G", "T"]

  package init(bytes: Int) { self.bytes = bytes }

  package static func mebibytes(_ count: Int) -> ByteSize { ByteSize(bytes: count << 20) }

  package init(parsing text: String) throws {
    let digits: Substring = text.trimmed.prefix { $0.isNumber || $0 == "." }
    let unit: String = text.trimmed.dropFirst(digits.count).trimmed.uppercased()
    guard let count = Double(digits),
      let power = Self.units.firstIndex(where: { [$0, $0 + "B", $0 + "IB"].contains(unit) }),
      let bytes = Int(exactly: (count * Double(1 << (10 * power))).rounded())
    else {
      throw Failure.input("\(text.quoted) is not a size", remedy: "Write it like 512K, 64M or 2G.")
    }
    self.bytes = bytes
  }

  package var description: String {
    let power: Int = bytes == 0 ? 0 : min(bytes.trailingZeroBitCount / 10, Self.units.count - 1)
    return "\(bytes >> (10 * power))\(Self.units[power])"
  }

  package static func < (left: ByteSize, right: ByteSize) -> Bool { left.bytes < right.bytes }
}
