import PacerHTTP
import PacerSystem

/// The proxies whose `X-Forwarded-For` is believed. Anyone else could write whatever they liked.
struct TrustedProxies: Sendable {
  /// An address, a range such as `10.0.0.0/8`, or `unix` for whoever uses the Unix socket.
  struct Network: Parsable, Sendable {
    private let address: [UInt8]?
    private let bits: Int

    init(parsing text: String) throws {
      let (written, length): (String, String?) = text.cut(at: "/").map { ($0, $1) } ?? (text, nil)
      address = Reach.address(written)
      guard address != nil || text == "unix" else {
        throw Failure.input(
          "\(text.quoted) is not an address", remedy: "Write 127.0.0.1, 10.0.0.0/8 or unix.")
      }
      let most: Int = (address?.count ?? 0) * 8
      bits = try length.map { try Int(parsing: $0).within(0...most) } ?? most
    }

    fileprivate func contains(_ peer: String?) -> Bool {
      guard let address, let peer else { return address == nil && peer == nil }
      guard let other = Reach.address(peer), other.count == address.count else { return false }
      return (0..<bits).allSatisfy { (address[$0 / 8] ^ other[$0 / 8]) & (0x80 >> ($0 % 8)) == 0 }
    }
  }

  let networks: [Network]

  /// Each proxy appends the address it heard from, so the list is read from the right, and only
  /// as far as the first stranger.
  func client(of request: Request) -> String? {
    var client: String? = request.peer
    var forwarded: [String] = (request.headers["x-forwarded-for"] ?? "").split(separator: ",").map(
      \.trimmed)
    while networks.contains(where: { $0.contains(client) }), let earlier = forwarded.popLast(),
      Reach.address(earlier) != nil
    {
      client = earlier
    }
    return client
  }
}
