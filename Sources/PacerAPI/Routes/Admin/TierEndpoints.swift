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
    Endpoint("getTiers", .get, "/v1/admin/tiers", "The tier matrix and the flags", access: .admin) {
      try $0.read { try $0.tiers.matrix() }
    },
    Endpoint(
      "updateTier", .patch, "/v1/admin/tiers/{tier}",
      "Change perks, named as in the matrix; null is unlimited",
      access: .admin, traits: .openBody
    ) { exchange in
      try exchange.write { scope in
        try scope.tiers.edit(exchange.named("tier"), with: exchange.body, by: exchange.actor)
        return try scope.tiers.matrix()
      }
    },
    Endpoint(
      "setFlag", .put, "/v1/admin/flags/{flag}", "Turn a feature on or off for every tier",
      access: .admin,
      body: [Parameter("enabled", .boolean, "Whether it is on").required]
    ) { exchange in
      try exchange.write { scope in
        try scope.tiers.set(
          exchange.named("flag"), to: exchange.required("enabled"), by: exchange.actor)
        return try scope.tiers.matrix()
      }
    },
  ]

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
        .choice("kind", Override.Kind.self, "What is granted").required,
        .integer("amount", in: Overrides.amounts, "How many extra messages or calls"),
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
