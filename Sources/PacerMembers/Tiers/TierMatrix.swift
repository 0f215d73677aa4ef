import PacerDelivery
import PacerSystem

/// One tier as a paywall shows it. The limit on each added meter stands beside `messages`.
package struct TierEntry: CustomJSON {
  package let perks: Perks
  fileprivate var language: Language = .en

  package static var schema: Schema {
    .object(
      name: "Perks",
      Perks.schema.properties.filter { $0.name != "limits" }
        + [.init("name", String?.schema), .init("price", String?.schema)], others: Int?.schema)
  }

  package var json: JSON {
    let shown: JSON = ["name": perks.names[language], "price": perks.prices[language]]
    return perks.json.without(["limits"]).merging(perks.limits.json).merging(shown)
  }
}

extension TierEntry {
  package init(json: JSON) throws {
    self.init(perks: try Perks(json: json.merging(["limits": [:] as JSON])))
  }
}

package struct TierMatrix: Record {
  package let tiers: Ordered<TierEntry>
  /// Lowest first.
  package let order: [Tier]
  /// Those that admins added.
  package let meters: [MeterDefinition]
  package let flags: [String: Bool]
}

extension Tiers {
  /// With each name and price in the reader's language.
  package func matrix() throws -> TierMatrix {
    let order: [Tier] = try all()
    return TierMatrix(
      tiers: Ordered(try order.map { ($0.rawValue, try entry(of: $0, in: scope.reader)) }),
      order: order, meters: try scope.meters.all(), flags: try scope.flags.all())
  }

  func entry(of tier: Tier, in language: Language = .en) throws -> TierEntry {
    TierEntry(perks: try perks(of: tier), language: language)
  }
}
