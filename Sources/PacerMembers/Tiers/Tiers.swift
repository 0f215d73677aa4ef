import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem

/// The tiers, lowest first. They are read afresh for each action, so an edit applies to the very
/// next one.
package struct Tiers: Operations {
  package let scope: Scope

  private static let most: Int = 100
  private static let decoded: Memo<[SQLValue], Perks> = .init(capacity: most)

  package func all() throws -> [Tier] {
    try db.all("SELECT tier FROM pacer_tiers ORDER BY place, tier")
  }

  /// The tier that someone means, who may have typed its display name.
  package func named(_ typed: Tier) throws -> Tier {
    if try db.exists("SELECT 1 FROM pacer_tiers WHERE tier = \(typed)") { return typed }
    guard let tier = try find(typed) else {
      throw Failure.unknown(Tier.noun, typed.rawValue, among: try all().map(\.rawValue))
    }
    return tier
  }

  package func perks(of tier: Tier) throws -> Perks {
    let perks: Perks? = try db.first("SELECT * FROM pacer_tiers WHERE tier = \(tier)") { row in
      try Self.decoded.value(for: row.values) { try row.decode() }
    }
    guard let perks else { throw Failure.work("the tier matrix has no \(tier) row") }
    return perks
  }

  /// For a message: what a member calls each, as `ROLE_name`. A retired tier goes by its key.
  package func names(_ roles: KeyValuePairs<String, Tier>, in language: Language) throws -> JSON {
    .object(
      try roles.map { role, tier in
        let names: JSON? = try db.value("SELECT names FROM pacer_tiers WHERE tier = \(tier)")
        let name: String? = try names.map(LocalText.init(json:))?[language]
        return JSON.Field("\(role)_name", name ?? tier.rawValue.asTitle)
      })
  }

  package func isHigher(_ tier: Tier, than other: Tier) throws -> Bool {
    try db.exists(
      """
      SELECT 1 FROM pacer_tiers WHERE tier = \(tier)
        AND place > coalesce((SELECT place FROM pacer_tiers WHERE tier = \(other)), 0)
      """)
  }

  /// The nearest upgrade that gives what is wanted.
  package func first(above own: Tier, where gives: (Perks) -> Bool) throws -> Tier? {
    try all().drop { $0 != own }.dropFirst().first { try gives(perks(of: $0)) }
  }

  /// Starts as a copy of `model`, and just above it. Without one, that is the highest tier.
  package func add(_ typed: Tier, like model: Tier?, with changes: JSON = [:], by actor: Actor)
    throws
  {
    let (tier, tiers): (Tier, [Tier]) = (try typed.coined(), try all())
    if let rival = try find(tier) {
      throw Refusal(.conflict, "tier_exists", "the tier \(rival) already goes by that name")
    }
    guard tiers.count < Self.most else {
      throw Failure.input("there are already \(Self.most) tiers", remedy: "Retire one first.")
    }
    let model: Tier = try model.map(named) ?? tiers.last ?? .freemium
    var perks: Perks = try perks(of: model)
    (perks.names, perks.prices) = (LocalText(tier.rawValue.asTitle), LocalText())
    try db.run(
      """
      INSERT INTO pacer_tiers (tier, call_minutes, attachments, customised_plan)
      VALUES (\(tier), 0, 0, 0)
      """)
    try save(perks, of: tier)
    try place(tier, above: model)
    try db.audit.record("tier.add", on: tier.rawValue, by: actor, after: entry(of: tier).json)
    try edit(tier, with: changes, by: actor)
  }

  /// Takes an object like a tier's in the matrix, in which null is unlimited or lasting. `above`
  /// moves the tier.
  package func edit(_ typed: Tier, with changes: JSON, by actor: Actor) throws {
    let tier: Tier = try named(typed)
    let (before, order): (TierEntry, [Tier]) = (try entry(of: tier), try all())
    var perks: Perks = before.perks
    for change in changes.fields {
      try locating(change.name.quoted) {
        guard change.name.folded == "above" else {
          return try perks.apply(change, among: scope.app.languages)
        }
        try place(tier, above: named(Tier(parsing: change.value.plainText)))
      }
    }
    if try all() != order {
      try db.audit.record(
        "tier.move", on: tier.rawValue, by: actor, before: order.json, after: all().json)
    }
    guard perks != before.perks else { return }
    for name in perks.names.all {
      guard let rival = try find(Tier(rawValue: name), besides: tier) else { continue }
      throw Refusal(.conflict, "tier_exists", "the tier \(rival) already goes by \(name.quoted)")
    }
    try save(perks, of: tier)
    try db.audit.record(
      "tier.edit", on: tier.rawValue, by: actor, before: before.json, after: entry(of: tier).json)
  }

  package func retire(_ typed: Tier, by actor: Actor) throws {
    let tier: Tier = try named(typed)
    guard tier != .freemium else {
      throw Refusal(.conflict, "tier_in_use", "freemium is every new member's tier, so it stays")
    }
    if let holder: MemberID = try db.value("SELECT id FROM pacer_members WHERE tier = \(tier)") {
      throw Refusal(
        .conflict, "tier_in_use",
        "\(holder.rawValue.quoted) still has \(tier); 'pacer members list --tier \(tier)' shows "
          + "whom to move, or whose purge to wait for")
    }
    guard try !scope.askHooks(IsTierAwaited(tier: tier)) else {
      throw Refusal(
        .conflict, "tier_in_use",
        "a member moves down to \(tier) at their renewal; see next_tier in pacer_view_subscriptions"
      )
    }
    try db.audit.record("tier.retire", on: tier.rawValue, by: actor, before: entry(of: tier).json)
    try db.run("DELETE FROM pacer_tiers WHERE tier = \(tier)")
    try arrange(all())
  }

  func save(_ perks: Perks, of tier: Tier) throws {
    try db.run(
      """
      UPDATE pacer_tiers SET messages = \(perks.messages), calls = \(perks.calls),
        call_minutes = \(perks.callMinutes), attachments = \(perks.attachments),
        nutrition_days = \(perks.nutritionDays), customised_plan = \(perks.customisedPlan),
        names = \(perks.names.json), prices = \(perks.prices.json), limits = \(perks.limits.json),
        perks = \(perks.perks.json)
      WHERE tier = \(tier)
      """)
  }

  private func find(_ typed: Tier, besides own: Tier? = nil) throws -> Tier? {
    guard let wanted = typed.rawValue.looselyFolded.nonEmpty else { return nil }
    let others: [Tier] = try all().filter { $0 != own }
    return try others.first { $0.rawValue.folded == wanted }
      ?? others.first { try perks(of: $0).names.all.contains { $0.looselyFolded == wanted } }
  }

  private func place(_ tier: Tier, above lower: Tier) throws {
    guard tier != .freemium, tier != lower else {
      throw Failure.input("\(tier) cannot go above \(lower)", remedy: "Move another tier instead.")
    }
    try arrange(all().filter { $0 != tier }.flatMap { $0 == lower ? [$0, tier] : [$0] })
  }

  private func arrange(_ order: [Tier]) throws {
    for (place, tier) in order.enumerated() {
      try db.run("UPDATE pacer_tiers SET place = \(place) WHERE tier = \(tier)")
    }
  }
}

extension Scope {
  package var tiers: Tiers { Tiers(scope: self) }
}
