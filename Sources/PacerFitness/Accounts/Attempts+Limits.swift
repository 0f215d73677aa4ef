import PacerStore
import PacerSystem
import PacerTime

extension Attempts {
  /// Counts one more, or refuses and says when there is room again.
  func admit(
    _ kind: Kind, of claimant: Claimant, from client: String?, atMost most: Int, per window: Span
  ) throws {
    let room: Instant? = try db.value(
      """
      SELECT counts_until FROM pacer_attempts WHERE \(counting(kind, of: claimant))
      ORDER BY counts_until DESC LIMIT 1 OFFSET \(most - 1)
      """)
    if let room {
      let minutes: Int = (room - now).minutesRoundedUp
      throw Refusal(
        .limited, "too_many_requests",
        "too many such requests; try again in \(minutes.counting("minute"))",
        details: ["minutes_left": minutes], retryAt: room)
    }
    try add(kind, of: claimant, from: client, countingFor: window)
  }

  /// The same, counted against the address that the request came from.
  func admit(_ kind: Kind, from client: String?, atMost most: Int, per window: Span) throws {
    let address: [UInt8] = client.flatMap(Reach.address) ?? []
    // One IPv6 subscriber has a whole /64. An address that starts with zeros may wrap an IPv4 one.
    let network: [UInt8] = address.starts(with: [0, 0]) ? address : Array(address.prefix(8))
    let claimant: Claimant = Claimant(stranger: "client \(network.hex)", key: scope.app.key)
    try admit(kind, of: claimant, from: client, atMost: most, per: window)
  }
}
