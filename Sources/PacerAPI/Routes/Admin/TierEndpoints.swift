import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// The tier matrix, the flags, and single members' exceptions to them.
enum TierEndpoints {
  static let all: [Endpoint] = matrix + overrides

  private static let matrix: [Endpoint] = [
    Endpoint(
      "getTiers", .get, "/v1/admin/tiers", "The tier matrix, the meters and the flags",
      access: .admin
    ) {
      try $0.read { try $0.tiers.matrix() }
    },
    editing(
      "addTier", .post, "tiers", "Add a tier; any field of the matrix is accepted",
      body: [
        .text("tier", "Its key, such as family").required,
        .text("like", "The tier that it copies and goes just above; the highest by default"),
      ], status: 201, traits: .openBody
    ) { exchange, scope in
      try scope.tiers.add(
        exchange.required("tier"), like: exchange.value("like"),
        with: exchange.body.without(["tier", "like"]), by: exchange.actor)
    },
    editing(
      "updateTier", .patch, "tiers/{tier}",
      "Change perks, named as in the matrix; null is unlimited", traits: .openBody
    ) { try $1.tiers.edit($0.named("tier", by: $1.tiers.named), with: $0.body, by: $0.actor) },
    editing("retireTier", .delete, "tiers/{tier}", "Retire a tier that nobody has") {
      try $1.tiers.retire($0.named("tier", by: $1.tiers.named), by: $0.actor)
    },
    editing(
      "addMeter", .post, "meters", "Count something besides messages and calls",
      body: [
        .text("meter", "Its key, such as photos").required,
        .choice("period", MeterDefinition.Period.self, "How often it resets").required,
        .choice("anchor", QuotaAnchor.self, "In which zone; utc by default"),
        .integer("limit", in: 0...1_000_000, "Every tier's to start with; 0 by default"),
      ], status: 201, traits: .openBody
    ) { exchange, scope in
      try scope.meters.add(
        exchange.required("meter"), every: exchange.required("period"),
        anchor: exchange.value("anchor") ?? .utc, limit: exchange.value("limit"),
        with: exchange.body.without(["meter", "period", "anchor", "limit"]), by: exchange.actor)
    },
    editing(
      "updateMeter", .patch, "meters/{meter}", "Change a meter's name or names", traits: .openBody
    ) { try $1.meters.edit($0.named("meter", by: $1.meters.named), with: $0.body, by: $0.actor) },
    editing("retireMeter", .delete, "meters/{meter}", "Stop counting an added meter") {
      try $1.meters.retire($0.named("meter", by: $1.meters.named), by: $0.actor)
    },
    editing(
      "setFlag", .put, "flags/{flag}", "Turn a feature on or off for every tier, or add its flag",
      body: [Parameter("enabled", .boolean, "Whether it is on").required]
    ) { try $1.flags.set($0.named("flag"), to: $0.required("enabled"), by: $0.actor) },
    editing("removeFlag", .delete, "flags/{flag}", "Remove a flag of your own") {
      try $1.flags.remove($0.named("flag"), by: $0.actor)
    },
  ]

  /// One that changes the matrix, and answers with all of it.
  private static func editing(
    _ id: String, _ method: Endpoint.Method, _ path: String, _ summary: String,
    body: [Parameter] = [], status: Int = 200, traits: Endpoint.Traits = [],
    change: @escaping @Sendable (Exchange, Scope) throws -> Void
  ) -> Endpoint {
    Endpoint(
      id, method, "/v1/admin/" + path, summary, access: .admin, body: body, status: status,
      traits: traits
    ) { exchange in
      try exchange.write { scope in
        try change(exchange, scope)
        return try scope.tiers.matrix()
      }
    }
  }

  private static let overrides: [Endpoint] = [
    Endpoint(
      "listOverrides", .get, "/v1/admin/members/{id}/overrides", "A member's overrides in force",
      access: .admin
    ) {
      try $0.readMember(inForce)
    },
    Endpoint(
      "grantOverride", .post, "/v1/admin/members/{id}/overrides",
      "Grant extra quota or a temporary unlock",
      access: .admin,
      body: [
        .text("kind", "messages, calls, an added meter, attachments or nutrition").required,
        .integer("amount", in: Overrides.amounts, "For a meter: how many extra"),
        .time("expires_at", "When it ends"), .text("expires_in", "Or how long it lasts: 12h, 7d"),
        .text("reason", "Why, for the audit log"),
      ], status: 201, traits: .idempotent
    ) { exchange in
      try exchange.write { scope in
        try scope.overrides.grant(
          exchange.required("kind"), amount: exchange.value("amount"), to: exchange.member,
          until: exchange.value("expires_at"), for: exchange.value("expires_in"),
          reason: exchange.value("reason"), by: exchange.actor
        )
      }
    },
    Endpoint(
      "revokeOverride", .delete, "/v1/admin/members/{id}/overrides/{override}",
      "End an override now", access: .admin
    ) { exchange in
      try exchange.writeMember { scope, member in
        try scope.overrides.revoke(exchange.named("override"), of: member.key, by: exchange.actor)
        return try inForce(scope, member)
      }
    },
  ]

  private static func inForce(_ scope: Scope, _ member: Member) throws -> Listing<Override> {
    Listing(items: try scope.overrides.all(of: member.key))
  }
}
