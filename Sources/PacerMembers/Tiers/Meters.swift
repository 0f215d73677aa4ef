import PacerEngine
import PacerStore
import PacerSystem

/// What a quota counts.
package struct Meter: Term {
  package let rawValue: String

  package static let noun: String = "kind of usage"
  package static let message: Meter = "message"
  package static let call: Meter = "call"
  /// These share the member's monthly period.
  package static let builtIn: [Meter] = [.message, .call]

  package init(rawValue: String) { self.rawValue = rawValue }

  package var isBuiltIn: Bool { Self.builtIn.contains(self) }
  /// What its limit and its grants are called.
  package var plural: String { isBuiltIn ? rawValue + "s" : rawValue }

  /// `1 message`, or `10 photos`.
  package func counted(_ count: Int) -> String { count.counting(rawValue, plural: plural) }
}

package enum QuotaAnchor: String, Choice, Storable {
  /// 00:00 UTC, and for a month on the 1st.
  case utc
  /// Midnight in the member's zone, and for a month on their anchor day.
  case local

  package static let noun: String = "quota anchor"
}

/// A meter that an admin added.
package struct MeterDefinition: Record, Equatable {
  package enum Period: String, Choice, Storable {
    case day, month

    package static let noun: String = "period"
  }

  package let meter: Meter
  package let period: Period
  package let anchor: QuotaAnchor
  package fileprivate(set) var names: LocalText
}

package struct Meters: Operations {
  package let scope: Scope

  private static let most: Int = 50

  package func all() throws -> [MeterDefinition] {
    try db.records("SELECT * FROM pacer_meters ORDER BY meter")
  }

  /// The meter that someone means, built in or added.
  package func named(_ typed: Meter) throws -> Meter {
    if typed.isBuiltIn { return typed }
    let known: [Meter] = try Meter.builtIn + all().map(\.meter)
    guard
      let meter = known.first(where: { [$0.rawValue, $0.plural].contains(where: typed.isSpelled) })
    else { throw Failure.unknown(Meter.noun, typed.rawValue, among: known.map(\.rawValue)) }
    return meter
  }

  /// Nil for a built-in meter, and for one that was retired.
  package func definition(of meter: Meter) throws -> MeterDefinition? {
    meter.isBuiltIn ? nil : try db.record("SELECT * FROM pacer_meters WHERE meter = \(meter)")
  }

  /// Every tier starts with the `limit`, as `tiers set` takes one, or else with none of it.
  package func add(
    _ typed: Meter, every period: MeterDefinition.Period, anchor: QuotaAnchor, limit: String?,
    with changes: JSON = [:], by actor: Actor
  ) throws {
    let (meter, others): (Meter, [MeterDefinition]) = (try typed.coined(), try all())
    let taken: [String] =
      Perks.reserved + ["nutrition"] + (Meter.builtIn + others.map(\.meter)).map(\.rawValue)
    guard !taken.contains(where: meter.isSpelled) else {
      throw Refusal(.conflict, "meter_exists", "\(meter) is already the name of a meter or a perk")
    }
    guard others.count < Self.most else {
      throw Failure.input("there are already \(Self.most) meters", remedy: "Retire one first.")
    }
    let amount: Int? = try locating("limit") { try Perks.limit(limit ?? "0") }
    let added = MeterDefinition(
      meter: meter, period: period, anchor: anchor,
      names: LocalText(meter.rawValue.replacing("_", with: " ")))
    try db.run(
      "INSERT INTO pacer_meters VALUES (\(meter), \(period), \(anchor), \(added.names.json))")
    try inEveryTier { $0.limits.updateValue(amount, forKey: meter.rawValue) }
    try db.audit.record(
      "meter.add", on: meter.rawValue, by: actor, after: added.json.merging(["limit": amount]))
    try edit(meter, with: changes, by: actor)
  }

  /// Takes `name`, `name.ar` and the like.
  package func edit(_ typed: Meter, with changes: JSON, by actor: Actor) throws {
    let before: MeterDefinition = try added(typed)
    var after: MeterDefinition = before
    for change in changes.fields {
      try locating(change.name.quoted) {
        guard try !after.names.apply(change, called: "name", among: scope.app.languages) else {
          return
        }
        throw Failure.input(
          "only a meter's name can change",
          remedy: "Set its limits on the tiers. For another period, retire it and add it again.")
      }
    }
    guard after != before else { return }
    try db.run("UPDATE pacer_meters SET names = \(after.names.json) WHERE meter = \(after.meter)")
    try db.audit.record(
      "meter.edit", on: after.meter.rawValue, by: actor, before: before.json, after: after.json)
  }

  /// What members used of it stays in their history.
  package func retire(_ typed: Meter, by actor: Actor) throws {
    let old: MeterDefinition = try added(typed)
    try db.run("DELETE FROM pacer_meters WHERE meter = \(old.meter)")
    try inEveryTier { $0.limits[old.meter.rawValue] = nil }
    try db.audit.record("meter.retire", on: old.meter.rawValue, by: actor, before: old.json)
  }

  private func added(_ typed: Meter) throws -> MeterDefinition {
    guard let definition = try definition(of: named(typed)) else {
      throw Failure.input("\(typed) is built in", remedy: "Only its limits can change.")
    }
    return definition
  }

  private func inEveryTier(_ change: (inout Perks) -> Void) throws {
    for tier in try scope.tiers.all() {
      var perks: Perks = try scope.tiers.perks(of: tier)
      change(&perks)
      try scope.tiers.save(perks, of: tier)
    }
  }
}

extension Scope {
  package var meters: Meters { Meters(scope: self) }
}
