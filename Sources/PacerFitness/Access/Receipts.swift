import PacerEngine
import PacerStore
import PacerSystem

extension Scope {
  /// Does `work` the first time that `slot` is seen, and afterwards repeats its answer. The
  /// receipt is in the same commit as the work, so no crash can part them.
  ///
  /// The answer belongs to `member`, or else to the member whom it describes. `beforeRepeating`
  /// may refuse one that the member has since lost the right to.
  package func once(
    for slot: String, request: [UInt8], member: MemberKey?,
    beforeRepeating: (JSON) throws -> Void = { _ in }, _ work: () throws -> JSON
  ) throws -> JSON {
    let slot: [UInt8] = Digest.sha256(slot.bytes)
    let earlier: ([UInt8], MemberKey?, JSON)? = try db.first(
      "SELECT request, member, answer FROM pacer_receipts WHERE slot = \(slot)")
    if let (first, owner, answer) = earlier {
      guard app.key.verifies(first, of: request) else { throw Refusal.keyReused }
      if let owner { try Authority.service.require(.read, on: owner, in: self) }
      try beforeRepeating(answer)
      return answer
    }
    let answer: JSON = try work()
    // A request may hold a password, so a plain digest of it would be something to crack.
    let signature: [UInt8] = app.key.sign(request)
    let described: String? = answer["joined_at"] == .null ? nil : answer["id"].string
    let owner: MemberKey? =
      try member ?? described.map { try members.key(of: MemberID(rawValue: $0)) }
    try db.run(
      "INSERT INTO pacer_receipts VALUES (\(slot), \(signature), \(owner), \(now), \(answer))")
    return answer
  }
}

extension Refusal {
  static let keyReused: Refusal = Refusal(
    .conflict, "idempotency_key_reused", "this key was used for another request")
}
