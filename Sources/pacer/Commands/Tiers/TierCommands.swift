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

struct AddTierCommand: Command {
  private static let like: Option = .init(
    "like", "TIER", help: "Copy this one; the highest by default")

  let manual: Manual = .init(
    name: "tiers add", operands: ["TIER", "[PERK=VALUE...]"],
    summary: "Add a tier, just above the one that it copies",
    details: "It takes the same values as 'pacer tiers set'.", options: [like],
    examples: ["pacer tiers add family --like premium 'price=79 SAR a month' messages=400"])

  func run(_ call: Call) throws {
    let (model, changes): (Tier?, JSON) = (
      try call.arguments.value(Self.like), try call.assignments(after: 1)
    )
    try call.editMatrix {
      try $0.tiers.add(Tier(parsing: call.operands[0]), like: model, with: changes, by: call.actor)
    }
  }
}

struct SetTierCommand: Command {
  let manual: Manual = .init(
    name: "tiers set", operands: ["TIER", "PERK=VALUE", "[PERK=VALUE...]"],
    summary: "Change what a tier gives, from the very next action",
    details: """
      messages, calls, any added meter and nutrition_days take a number or 'unlimited', and
      call_minutes a number. attachments and customised_plan take yes or no. name and price take
      text, and name.ar the same in one language. perk.NAME is for your app to act on; an empty
      value removes it. above=TIER moves the tier.
      """,
    examples: [
      "pacer tiers set freemium messages=30 nutrition_days=14",
      "pacer tiers set premium name.tr=Altın perk.sauna=yes",
    ])

  func run(_ call: Call) throws {
    let changes: JSON = try call.assignments(after: 1)
    try call.editMatrix {
      try $0.tiers.edit(Tier(parsing: call.operands[0]), with: changes, by: call.actor)
    }
  }
}

struct RetireTierCommand: Command {
  let manual: Manual = .init(
    name: "tiers retire", operands: ["TIER"],
    summary: "Remove a tier that nobody has or is moving to",
    examples: ["pacer tiers retire smart_premium"])

  func run(_ call: Call) throws {
    try call.editMatrix { try $0.tiers.retire(Tier(parsing: call.operands[0]), by: call.actor) }
  }
}

struct SetFlagCommand: Command {
  let manual: Manual = .init(
    name: "tiers flag", operands: ["NAME", "on|off|remove"],
    summary: "Turn a feature on or off for every tier",
    details: "Pacer goes by attachments and rating_prompts. Any other name is your app's to read.",
    examples: ["pacer tiers flag attachments off", "pacer tiers flag ramadan_plans on"])

  func run(_ call: Call) throws {
    let flag = Flag(parsing: call.operands[0])
    guard call.operands[1].folded != "remove" else {
      return try call.editMatrix { try $0.flags.remove(flag, by: call.actor) }
    }
    let isOn = try Bool(parsing: call.operands[1])
    try call.editMatrix { try $0.flags.set(flag, to: isOn, by: call.actor) }
  }
}

extension Call {
  /// Makes the change, and shows the matrix after it.
  func editMatrix(_ change: (Scope) throws -> Void) throws {
    try show(
      matrix: open().write { scope in
        try change(scope)
        return try scope.tiers.matrix()
      })
  }

  fileprivate func show(matrix: TierMatrix) throws {
    let cells: [(tier: String, cells: JSON)] = matrix.tiers.entries.map { ($0, Self.cells(of: $1)) }
    let rows: [String] = cells.reduce([:] as JSON) { $0.merging($1.cells) }.fields.map(\.name)
    // A column for each tier, so a row is one field of every tier.
    let columns: [(String, @Sendable (String) -> JSON)] = cells.map { tier, cells in
      (tier, { cells[$0] })
    }
    let table = Table<String>(computing: [("perk", { @Sendable in $0.json })] + columns)
    let flags: [String] = matrix.flags.map { "\($0) \($1 ? "on" : "off")" }.sorted()
    try show(matrix, orText: table.render(rows) + "\n\nFlags: " + flags.joined(separator: ", "))
  }

  /// Under the names that 'tiers set' takes.
  private static func cells(of tier: TierEntry) -> JSON {
    let groups: KeyValuePairs<String, String> = [
      "names": "name", "prices": "price", "perks": "perk",
    ]
    let plain: [JSON.Field] = tier.json.without(groups.flatMap { [$0, $1] }).fields.map {
      JSON.Field(
        $0.name,
        $0.value != .null
          ? $0.value : .string($0.name == "nutrition_days" ? "lasting" : "unlimited"))
    }
    let grouped: [JSON.Field] = groups.flatMap { group, one in
      tier.json[group].fields.map {
        JSON.Field($0.name == "en" && one != "perk" ? one : "\(one).\($0.name)", $0.value)
      }
    }
    return .object(plain + grouped)
  }
}
