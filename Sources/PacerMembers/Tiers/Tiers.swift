import PacerEngine
import PacerStore
import PacerSystem

package enum Tier: String, Choice, Storable, Comparable {
  case freemium, premium
  case smartPremium = "smart_premium"

  package static let noun: String = "tier"

  package static func < (left: Tier, right: Tier) -> Bool {
    allCases.firstIndex(of: left) ?? 0 < allCases.firstIndex(of: right) ?? 0
  }
}

/// What one tier gives. A nil quota is unlimited, and nil `nutritionDays` means no expiry.
package struct Perks: Record, Equatable {
  package var messages: Int?
  package var calls: Int?
  package var callMinutes: Int
  package var attachments: Bool
  package var nutritionDays: Int?
  package var customisedPlan: Bool

  /// Changes one perk, named as in `json`.
  package mutating func set(_ name: String, to text: String) throws {
    func amount(upTo most: Int) throws -> Int? {
      ["unlimited", "lasting", "null"].contains(text.folded)
        ? nil : try Int(parsing: text).within(0...most)
    }
    switch name.folded {
    case "messages": messages = try amount(upTo: 1_000_000)
    case "calls": calls = try amount(upTo: 1000)
    case "callminutes": callMinutes = try Int(parsing: text).within(1...600)
    case "attachments": attachments = try Bool(parsing: text)
    case "nutritiondays": nutritionDays = try amount(upTo: 3650)
    case "customisedplan": customisedPlan = try Bool(parsing: text)
    default: throw Failure.unknown("perk", name, among: json.fields.map(\.name))
    }
  }
}

package enum Flag: String, Choice, Storable {
  case attachments
  case ratingPrompts = "rating_prompts"

  package static let noun: String = "flag"
}

package struct TierMatrix: Record {
  package let tiers: PerChoice<Tier, Perks>
  package let flags: PerChoice<Flag, Bool>
}

/// The tier matrix and the feature flags. They are read afresh for each action and never cached,
/// so an edit applies to the very next one.
package struct Tiers: Operations {
  package let scope: Scope

  package func perks(of tier: Tier) throws -> Perks {
    let perks: Perks? = try db.first("SELECT * FROM pacer_tiers WHERE tier = \(tier)") { row in
      Perks(
        messages: try row["messages"], calls: try row["calls"],
        callMinutes: try row["call_minutes"], attachments: try row["attachments"],
        nutritionDays: try row["nutrition_days"], customisedPlan: try row["customised_plan"])
    }
    guard let perks else { throw Failure.work("the tier matrix has no \(tier.rawValue) row") }
    return perks
  }

  package func edit(_ tier: Tier, by actor: Actor, _ change: (inout Perks) throws -> Void) throws {
    let before: Perks = try perks(of: tier)
    var after: Perks = before
    try change(&after)
    guard after != before else { return }
    try db.run(
      """
      UPDATE pacer_tiers SET messages = \(after.messages), calls = \(after.calls),
        call_minutes = \(after.callMinutes), attachments = \(after.attachments),
        nutrition_days = \(after.nutritionDays), customised_plan = \(after.customisedPlan)
      WHERE tier = \(tier)
      """)
    try db.audit.record(
      "tier.edit", on: tier.rawValue, by: actor, before: before.json, after: after.json)
  }

  /// Takes an object of perks, in which null is unlimited or lasting.
  package func edit(_ tier: Tier, with changes: JSON, by actor: Actor) throws {
    try edit(tier, by: actor) { perks in
      for field in changes.fields {
        try locating(field.name.quoted) {
          try perks.set(field.name, to: field.value == .null ? "null" : field.value.plainText)
        }
      }
    }
  }

  /// The nearest upgrade that gives what is wanted.
  package func first(above own: Tier, where gives: (Perks) -> Bool) throws -> Tier? {
    try Tier.allCases.first { try $0 > own && gives(perks(of: $0)) }
  }

  package func isOn(_ flag: Flag) throws -> Bool {
    try db.exists("SELECT 1 FROM pacer_flags WHERE flag = \(flag) AND enabled")
  }

  package func set(_ flag: Flag, to isEnabled: Bool, by actor: Actor) throws {
    guard try isOn(flag) != isEnabled else { return }
    try db.run("REPLACE INTO pacer_flags VALUES (\(flag), \(isEnabled))")
    try db.audit.record(
      "flag.edit", on: flag.rawValue, by: actor, before: .bool(!isEnabled), after: .bool(isEnabled))
  }

  package func matrix() throws -> TierMatrix {
    TierMatrix(tiers: try PerChoice(perks), flags: try PerChoice(isOn))
  }
}

extension Scope {
  package var tiers: Tiers { Tiers(scope: self) }
}
