import PacerMembers
import PacerSystem

struct ListMetersCommand: Command {
  let manual: Manual

  private static let table: Table<MeterDefinition> = .init(
    computing: [
      ("meter", { @Sendable in $0.meter.json }), ("period", { @Sendable in $0.period.json }),
      ("anchor", { @Sendable in $0.anchor.json }), ("name", { @Sendable in $0.names[.en].json }),
    ], whenEmpty: "Only messages and calls are counted. Add more with 'pacer meters add'.")

  init(name: String) {
    manual = Manual(
      name: name, summary: "List what is counted besides messages and calls",
      examples: ["pacer \(name)"])
  }

  func run(_ call: Call) throws {
    try call.show(call.open().read { try $0.meters.all() }, as: Self.table)
  }
}

struct AddMeterCommand: Command {
  private static let period: Option = .init("period", "day|month", help: "How often it resets")
  private static let anchor: Option = .init(
    "anchor", "utc|local", help: "In which zone; utc by default")
  private static let limit: Option = .init(
    "limit", "N", help: "Every tier's to start with; 0 by default")

  let manual: Manual = .init(
    name: "meters add", operands: ["METER", "[name=TEXT...]"],
    summary: "Count something besides messages and calls",
    details: "Then give each tier its limit, as with 'pacer tiers set premium photos=10'.",
    options: [period, anchor, limit],
    examples: ["pacer meters add photos --period day --anchor local name.tr=fotoğraf"])

  func run(_ call: Call) throws {
    let period: MeterDefinition.Period = try call.arguments.required(Self.period)
    let anchor: QuotaAnchor = try call.arguments.value(Self.anchor) ?? .utc
    let changes: JSON = try call.assignments(after: 1)
    try call.editMatrix {
      try $0.meters.add(
        Meter(parsing: call.operands[0]), every: period, anchor: anchor,
        limit: call.arguments.value(Self.limit), with: changes, by: call.actor)
    }
  }
}

struct SetMeterCommand: Command {
  let manual: Manual = .init(
    name: "meters set", operands: ["METER", "name=TEXT", "[name.LANG=TEXT...]"],
    summary: "Change what messages call a meter",
    examples: ["pacer meters set photos 'name=meal photos' name.ar=الصور"])

  func run(_ call: Call) throws {
    let changes: JSON = try call.assignments(after: 1)
    try call.editMatrix {
      try $0.meters.edit(Meter(parsing: call.operands[0]), with: changes, by: call.actor)
    }
  }
}

struct RetireMeterCommand: Command {
  let manual: Manual = .init(
    name: "meters retire", operands: ["METER"],
    summary: "Stop counting a meter; its history stays", examples: ["pacer meters retire photos"])

  func run(_ call: Call) throws {
    try call.editMatrix { try $0.meters.retire(Meter(parsing: call.operands[0]), by: call.actor) }
  }
}
