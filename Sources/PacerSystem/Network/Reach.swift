import Glibc

/// Which addresses a client may connect to. It is checked after the name is resolved, so a name
/// cannot disguise an address.
package enum Reach: Sendable {
  case anywhere
  case loopbackOnly
  case publicOnly

  /// `address` is the 4 or 16 bytes of an IP address.
  package func allows(_ address: [UInt8]) -> Bool {
    switch self {
    case .anywhere: true
    case .loopbackOnly: Self.loopback.contains { $0.contains(Self.unmapped(address)) }
    case .publicOnly: Self.isPublic(Self.unmapped(address))
    }
  }

  /// The bytes of an address written in numbers, with or without IPv6's brackets.
  package static func address(_ text: String) -> [UInt8]? {
    let bare: String = text.filter { $0 != "[" && $0 != "]" }
    var bytes = [UInt8](repeating: 0, count: 16)
    if inet_pton(AF_INET, bare, &bytes) == 1 { return Array(bytes.prefix(4)) }
    return inet_pton(AF_INET6, bare, &bytes) == 1 ? bytes : nil
  }

  private static let loopback: [Block] = blocks("127.0.0.0/8 ::1/128")
  private static let ipv4Mapped: [Block] = blocks("::ffff:0:0/96")
  private static let ipv4Translated: [Block] = blocks("64:ff9b::/96")
  private static let unicast: [Block] = blocks("0.0.0.0/0 2000::/3")
  private static let reserved: [Block] = blocks(
    """
    0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
    192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24
    224.0.0.0/3 2001::/23 2001:db8::/32 2002::/16 3fff::/20
    """)

  private static func isPublic(_ address: [UInt8]) -> Bool {
    if ipv4Translated.contains(where: { $0.contains(address) }) {
      return isPublic(address.suffix(4))
    }
    return unicast.contains { $0.contains(address) } && !reserved.contains { $0.contains(address) }
  }

  private static func unmapped(_ address: [UInt8]) -> [UInt8] {
    ipv4Mapped.contains { $0.contains(address) } ? address.suffix(4) : address
  }

  private static func blocks(_ list: String) -> [Block] {
    list.split(whereSeparator: \.isWhitespace).map { text in
      guard let (start, length) = text.cut(at: "/"), let base = address(start),
        let bits = Int(length)
      else { preconditionFailure("\(text) is not an address block") }
      return Block(base: base, bits: bits)
    }
  }

  private struct Block {
    let base: [UInt8]
    let bits: Int

    func contains(_ address: [UInt8]) -> Bool {
      address.count == base.count
        && (0..<bits).allSatisfy { (address[$0 / 8] ^ base[$0 / 8]) & (0x80 >> ($0 % 8)) == 0 }
    }
  }
}
