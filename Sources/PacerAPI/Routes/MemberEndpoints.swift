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
      body: editable
    ) { exchange in
      guard let caller = exchange.caller else { throw Failure.work("the edit has no caller") }
      return try exchange.writeMember { scope, member in
        try scope.report(on: scope.members.edit(member.key, with: exchange.body, by: caller))
      }
    },
    Endpoint(.delete, "/v1/members/{id}/coach", "Leave a member without a coach", access: .service)
    { exchange in
      try exchange.writeMember { scope, member in
        try scope.members.unassignCoach(of: member, by: exchange.actor)
        return try scope.members.profile(of: member)
      }
    },
  ]

  private static let editable: [Parameter] = MemberParameters.all.filter { $0.name != "id" }

  private static func list(_ exchange: Exchange) throws -> any Reply {
    var query: MemberQuery = MemberQuery(
      tier: try exchange.value("tier"), search: try exchange.value("search"),
      coach: try exchange.caller?.session?.member ?? exchange.memberKey(in: "coach"))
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
