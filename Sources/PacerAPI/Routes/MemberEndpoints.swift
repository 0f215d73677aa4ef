import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem
import PacerTime

enum MemberEndpoints {
  static let all: [Endpoint] = [
    Endpoint(
      .get, "/v1/members", "Members in the order they joined; for a coach, only their own",
      access: .staff,
      query: Parameter.paging + [
        .choice("tier", Tier.self, "Only this tier"), .text("coach", "Only this coach's, by id"),
        .text("search", "Text in the id, name, email or phone"),
      ], handler: list),
    Endpoint(.get, "/v1/members/{id}", "A member, and where they stand", access: .memberOrCoach) {
      exchange in
      try exchange.readMember { try $0.report(on: $1, for: exchange.caller) }
    },
    Endpoint(
      .patch, "/v1/members/{id}", "Change the fields that are given", access: .member,
      body: editable, handler: edit),
    Endpoint(.delete, "/v1/members/{id}/coach", "Leave a member without a coach", access: .service)
    { exchange in
      try exchange.writeMember { scope, member in
        try scope.members.unassignCoach(of: member, by: exchange.actor)
        return try scope.members.profile(of: member)
      }
    },
  ]

  private static let editable: [Parameter] =
    MemberParameters.all + [
      .text("phone_code", "From a session: the code that was sent to the new phone")
    ]

  private static func edit(_ exchange: Exchange) throws -> JSON {
    let changes: JSON = .object(
      exchange.body.fields.filter { $0.value != .null && $0.name != "phone_code" })
    let code: Secret? = exchange.body["phone_code"].string.map(Secret.init)
    guard let session = exchange.caller?.session else {
      guard code == nil else {
        throw Failure.input("a key assigns a phone without a code", remedy: "Leave out phone_code.")
      }
      let fields: MemberFields = try MemberFields(json: changes)
      try exchange.authority.requireToGrant(fields.role)
      return try exchange.writeMember { scope, member in
        try scope.report(on: scope.members.edit(member.key, with: fields, by: exchange.actor))
      }
    }
    let request: OwnRequest = OwnRequest(
      session: session, client: exchange.client, hasWhatsApp: exchange.backend.hasWhatsApp)
    if let code { try exchange.fitness.confirmPhone(with: code, for: request, in: exchange.store) }
    return try exchange.writeMember { scope, _ in
      try scope.report(on: scope.members.editOwn(changes, in: request))
    }
  }

  private static func list(_ exchange: Exchange) throws -> any Reply {
    var query: MemberQuery = MemberQuery(
      tier: try exchange.value("tier"), search: try exchange.value("search"),
      coach: try exchange.caller?.session?.member ?? exchange.memberKey(in: "coach"))
    query.hidesDeleted = exchange.caller?.session != nil
    var page: JSON = try exchange.page { (cursor: MemberKey?, limit: Int) in
      query.cursor = cursor
      return try exchange.read { try $0.members.page(&query, limit: limit) }
    }
    // An id as the cursor would let a coach find out which ids exist.
    if page["next_cursor"] != .null {
      page["next_cursor"] = query.cursor?.description.json ?? .null
    }
    return page
  }
}
