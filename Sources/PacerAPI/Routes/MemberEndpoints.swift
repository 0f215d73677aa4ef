import PacerFitness
import PacerSystem

enum MemberEndpoints {
  static let all: [Endpoint] = [
    Endpoint(.get, "/v1/members/{id}", "A member, and where they stand", access: .memberOrCoach) {
      try $0.readMember { try $0.report(on: $1) }
    },
    Endpoint(
      .post, "/v1/members/{id}/usage", "Use one message or call of the quota", access: .member,
      body: [.choice("kind", Usage.self, "What is used").required], traits: .idempotent
    ) { exchange in
      try exchange.write { try $0.quotas.use(exchange.required("kind"), by: exchange.member) }
    },
  ]
}
