import PacerMembers
import PacerSystem

/// The answer to a request that may be a repeat.
package enum Repeatable<Value> {
  case fresh(Value)
  /// The first answer as it is stored, less what a purge has taken out.
  case repeated(JSON)
}

extension Repeatable: Sendable where Value: Sendable {}

extension Repeatable: JSONValue, JSONShaped where Value: JSONShaped {
  package static var schema: Schema { Value.schema }

  package var json: JSON {
    switch self {
    case .fresh(let value): value.json
    case .repeated(let first): first
    }
  }
}

extension Scope {
  /// Does `work` the first time that `key` is seen, and afterwards repeats its answer. The
  /// receipt is in the same commit as the work, so no crash can part them.
  ///
  /// The answer belongs to `member`, or else to the member whom it reports on.
  package func once<Value: JSONValue>(
    for key: String, request: [UInt8], member: MemberKey?, _ work: () throws -> Value
  ) throws -> Repeatable<Value> {
    let digest: [UInt8] = Digest.sha256(key.bytes)
    let earlier: Receipt? = try db.record(
      "SELECT request, member, answer FROM pacer_receipts WHERE slot = \(digest)")
    if let earlier {
      guard app.key.verifies(earlier.request, of: request) else { throw Refusal.keyReused }
      if let owner = earlier.member { try Authority.service.require(.read, on: owner, in: self) }
      return .repeated(earlier.answer)
    }
    let answer: Value = try work()
    // A request may hold a password, so a plain digest of it would be something to crack.
    let signature: [UInt8] = app.key.sign(request)
    let owner: MemberKey? =
      try member ?? (answer as? MemberReport).map { try members.key(of: $0.profile.id) }
    try db.run(
      """
      INSERT INTO pacer_receipts
      VALUES (\(digest), \(signature), \(owner), \(now), \(answer.json))
      """
    )
    return .fresh(answer)
  }
}

private struct Receipt: Decodable {
  let request: [UInt8]
  let member: MemberKey?
  let answer: JSON
}
