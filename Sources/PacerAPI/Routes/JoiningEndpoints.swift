import PacerDelivery
import PacerFitness
import PacerSystem

enum MemberParameters {
  static let all: [Parameter] = [
    .text("email", "Unique among members"),
    .text("phone", "Unique among members, with its country code"),
    .text("name", "As messages address them"),
    .text("timezone", "An IANA zone, such as Africa/Cairo"),
    .text("locale", "en, ar or tr"),
    .choice("tier", Tier.self, "freemium by default"),
    .choice("role", Member.Role.self, "member by default; only an admin key makes an admin"),
    .text("coach", "The id of their coach"),
    .choice("quota_anchor", QuotaAnchor.self, "When quotas reset"),
    .integer("anchor_day", in: 1...31, "For the local anchor; the day they joined by default"),
  ]
}

enum JoiningEndpoints {
  static let all: [Endpoint] = [
    Endpoint(
      .post, "/v1/members", "Add a member; any column of an import is accepted", access: .service,
      body: [.text("id", "The app's own id; made up if left out")] + MemberParameters.all
        + ConsentEndpoints.age + [
          .text("password", "Their first password"),
          Parameter(
            "invite", .boolean, "Send the welcome mail; by default, if there is no password"),
        ], status: 201, lane: .hashing, traits: [.idempotent, .openBody], handler: create)
  ]

  private static func create(_ exchange: Exchange) throws -> JSON {
    let given: [JSON.Field] = exchange.body.fields.filter {
      !(["password", "invite"] + ConsentEndpoints.age.map(\.name)).contains($0.name)
    }
    var fields: MemberFields = try MemberFields(json: .object(given))
    try exchange.authority.requireToGrant(fields.role)
    if exchange.json("password") != .null {
      fields.passwordHash = try exchange.fitness.settings.accounts.passwords.hash(
        exchange.secret("password"))
    }
    let age: StatedAge? = try exchange.statedAge()
    let invites: Bool =
      try exchange.value("invite") ?? (fields.passwordHash == nil && fields.email != nil)
    return try exchange.write { scope in
      let member: Member = try scope.members.create(fields)
      if let age { try scope.guardians.state(age, of: member, mayCorrect: false) }
      if invites { try scope.accounts.invite(member) }
      return try scope.report(on: scope.members.get(member.key))
    }
  }
}
