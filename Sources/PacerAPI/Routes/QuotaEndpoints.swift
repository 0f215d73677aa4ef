import PacerDelivery
import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem
import PacerTime

/// What a member's tier gives them: quotas and attachments.
enum QuotaEndpoints {
  static let all: [Endpoint] = [
    Endpoint(
      "listTiers", .get, "/v1/tiers", "The tiers, meters and flags, for a paywall",
      access: .signedIn
    ) { exchange in
      let language: Language = try exchange.language()
      return try exchange.read { try $0.read(in: language).tiers.matrix() }
    },
    Endpoint(
      "getQuota", .get, "/v1/members/{id}/quota", "What is left, and when it resets",
      access: .memberOrCoach
    ) {
      try $0.readMember { try $0.quotas.report(on: $1) }
    },
    Endpoint(
      "useQuota", .post, "/v1/members/{id}/usage", "Use one message, call or unit of another meter",
      access: .member,
      body: [.text("kind", "message, call or an added meter").required], traits: .idempotent
    ) { exchange in
      try exchange.write { scope in
        // The inbox may report the same use under the same key.
        try scope.quotas.use(
          exchange.required("kind"), by: exchange.member, idempotencyKey: exchange.idempotencyKey)
      }
    },
    Endpoint(
      "getAttachmentAccess", .get, "/v1/members/{id}/entitlements/attachments",
      "Whether attachments are allowed now",
      access: .memberOrCoach
    ) {
      try $0.readMember { try $0.overrides.attachments(for: $1) }
    },
  ]
}
