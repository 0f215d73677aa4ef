import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

struct ShowTiersCommand: Command {
  let manual: Manual

  init(name: String) {
    manual = Manual(
      name: name, summary: "Show what each tier gives, and the feature flags",
      examples: ["pacer \(name)", "pacer \(name) --json"])
  }

  func run(_ call: Call) throws {
    try call.show(matrix: call.open().read { try $0.tiers.matrix() })
  }
}

struct SetTierCommand: Command {
  let manual: Manual = .init(
    name: "tiers set", operands: ["TIER", "PERK=VALUE", "[PERK=VALUE...]"],
    summary: "Change what a tier gives, from the very next action",
    details: """
      messages, calls and nutrition_days take a number or 'unlimited', and call_minutes a number.
      attachments and customised_plan take yes or no.
      """,
    examples: ["pacer tiers set freemium messages=30 nutrition_days=14"])

  func run(_ call: Call) throws {
    let (tier, changes): (Tier, JSON) = (
      try Tier(parsing: call.operands[0]), try call.assignments(after: 1)
    )
    let matrix: TierMatrix = try call.open().write { scope in
      try scope.tiers.edit(tier, with: changes, by: call.actor)
      return try scope.tiers.matrix()
    }
    try call.show(matrix: matrix)
  }
}

struct SetFlagCommand: Command {
  let manual: Manual = .init(
    name: "tiers flag", operands: ["NAME", "on|off"],
    summary: "Turn attachments or rating_prompts on or off for every tier",
    examples: ["pacer tiers flag attachments off"])

  func run(_ call: Call) throws {
    let (flag, isOn): (Flag, Bool) = (
      try Flag(parsing: call.operands[0]), try Bool(parsing: call.operands[1])
    )
    let matrix: TierMatrix = try call.open().write { scope in
      try scope.tiers.set(flag, to: isOn, by: call.actor)
      return try scope.tiers.matrix()
    }
    try call.show(matrix: matrix)
  }
}

extension Call {
  fileprivate func show(matrix: TierMatrix) throws {
    // A column for each tier, so a row is one field of every tier's perks.
    let columns: [(String, @Sendable (String) -> JSON)] = matrix.tiers.entries.map { tier, perks in
      (tier.rawValue, { perks.json[$0] == .null ? .string("unlimited") : perks.json[$0] })
    }
    let table = Table<String>(computing: [("perk", { @Sendable in $0.json })] + columns)
    let perks: [String] = Perks.schema.properties.map(\.name)
    let flags: [String] = matrix.flags.entries.map { "\($0.rawValue) \($1 ? "on" : "off")" }
    try show(matrix, orText: table.render(perks) + "\n\nFlags: " + flags.joined(separator: ", "))
  }
}
