import PacerMembers
import PacerTime

extension Person {
  struct Grant {
    let kind: String
    /// Nil for an unlock.
    let amount: Int?
  }

  mutating func grant(_ grant: Grant, as id: Int, until end: Instant, at now: Instant) {
    adjustNutrition(at: now) { ($0.grants[id], $0.due[.grant(id)]) = (grant, end) }
    emit("override.granted", id, at: now)
  }

  mutating func revoke(_ id: Int, at now: Instant) throws {
    guard grants[id] != nil else { throw Refused("override_not_found") }
    adjustNutrition(at: now) { $0.due[.grant(id)] = now }
    catchUp(to: now, now: now)
  }

  mutating func endGrant(_ id: Int, at time: Instant) {
    grants[id] = nil
    emit("override.expired", id, at: time)
  }

  func extra(_ kind: String, at time: Instant) -> Int {
    grants.filter { $0.value.kind == kind && due[.grant($0.key)] ?? .earliest > time }
      .compactMap(\.value.amount).reduce(0, +)
  }

  func endOfUnlock(_ kind: String) -> Instant? {
    grants.filter { $0.value.kind == kind }.compactMap { due[.grant($0.key)] }.max()
  }

  func perks(at now: Instant) -> String {
    Self.perks(
      limits: [false, true].map { limit(calls: $0, onTier: tier, at: now) },
      mayAttach: tier > 0 || endOfUnlock("attachments") != nil,
      isNutritionLocked: endOfNutrition ?? .latest <= now)
  }

  static func perks(limits: [Int?], mayAttach: Bool, isNutritionLocked: Bool) -> String {
    "limits \(limits.map { $0 ?? -1 }), attachments \(mayAttach), locked \(isNutritionLocked)"
  }
}
