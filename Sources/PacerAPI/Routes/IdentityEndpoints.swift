import PacerDelivery
import PacerFitness
import PacerMembers
import PacerSystem

enum IdentityEndpoints {
  private static let identity: [Parameter] = [
    .choice("provider", Identity.Provider.self, "Who vouches for the person").required,
    .text("subject", "The provider's id for them").required,
  ]

  static let all: [Endpoint] = [
    Endpoint(
      "signInWithIdentity", .post, "/v1/auth/identity", "Get a session for a verified identity",
      access: .service,
      body: identity + Parameter.device
    ) { exchange in
      try exchange.write {
        try $0.identities.signIn(exchange.identity(), on: exchange.device(), by: exchange.authority)
      }
    },
    Endpoint(
      "listIdentities", .get, "/v1/members/{id}/identities", "The linked identities",
      access: .member
    ) {
      try $0.readMember(linked)
    },
    Endpoint(
      "linkIdentity", .post, "/v1/members/{id}/identities", "Link a verified identity",
      access: .service,
      act: .control,
      body: identity
    ) { exchange in
      try exchange.writeMember { scope, member in
        try scope.identities.link(exchange.identity(), to: member, by: exchange.actor)
        return try linked(in: scope, to: member)
      }
    },
    Endpoint(
      "unlinkIdentity", .delete, "/v1/members/{id}/identities/{provider}", "Unlink an identity",
      access: .service,
      act: .control
    ) { exchange in
      try exchange.writeMember { scope, member in
        try scope.identities.unlink(
          exchange.required("provider"), from: member.key, by: exchange.actor)
        return try linked(in: scope, to: member)
      }
    },
  ]

  private static func linked(in scope: Scope, to member: Member) throws -> Listing<LinkedIdentity> {
    Listing(items: try scope.identities.list(of: member.key))
  }
}

extension Exchange {
  fileprivate func identity() throws -> Identity {
    try Identity(required("provider"), subject: required("subject"))
  }
}
