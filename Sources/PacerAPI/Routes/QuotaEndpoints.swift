import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem
import PacerTime

/// What a member's tier gives them: quotas and attachments.
enum QuotaEndpoints {
  static let all: [Endpoint] = [
    Endpoint(
      "getQuota", .get, "/v1/members/{id}/quota", "What is left, and when it resets",
      access: .memberOrCoach
    ) {
      try $0.readMember { try $0.quotas.report(on: $1) }
    },
    Endpoint(
      "useQuota", .post, "/v1/members/{id}/usage", "Use one message or call of the quota",
      access: .member,
      body: [.choice("kind", Usage.self, "What is used").required], traits: .idempotent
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
