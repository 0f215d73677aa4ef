import PacerEngine
import PacerStore
import PacerSystem

extension Scope {
  /// Does `work` the first time that `slot` is seen, and afterwards repeats its answer. The
  /// receipt is in the same commit as the work, so no crash can part them.
  package func once(
    for slot: String, request: [UInt8], member: MemberKey?, _ work: () throws -> JSON
  ) throws -> JSON {
    let slot: [UInt8] = Digest.sha256(slot.bytes)
    let earlier: ([UInt8], JSON)? = try db.first(
      "SELECT request, answer FROM pacer_receipts WHERE slot = \(slot)")
    if let (first, answer) = earlier {
      guard app.key.verifies(first, of: request) else { throw Refusal.keyReused }
      return answer
    }
    let answer: JSON = try work()
    // A request may hold a password, so a plain digest of it would be something to crack.
    let signature: [UInt8] = app.key.sign(request)
    try db.run(
      "INSERT INTO pacer_receipts VALUES (\(slot), \(signature), \(member), \(now), \(answer))")
    return answer
  }
}

extension Refusal {
  static let keyReused: Refusal = Refusal(
    .conflict, "idempotency_key_reused", "this key was used for another request")
}
