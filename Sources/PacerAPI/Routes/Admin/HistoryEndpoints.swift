import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem
import PacerTime

enum HistoryEndpoints {
  static let all: [Endpoint] = [
    Endpoint(
      .get, "/v1/admin/events", "Events, oldest first; any event's id is a cursor", access: .admin,
      query: Parameter.paging + [.member, .text("type", "Only this type, such as quota.reset")]
    ) { exchange in
      let filter: Events.Filter = Events.Filter(
        type: exchange.json("type").string.map(EventType.init(rawValue:)),
        member: try exchange.memberKey(in: "member"))
      return try exchange.page { (cursor: EventKey?, limit: Int) in
        try exchange.store.read {
          try $0.events.page(after: cursor, matching: filter, limit: limit)
        }
      }
    },
    Endpoint(
      .get, "/v1/admin/members/{id}/explain", "What happened to a member and why, and what is next",
      access: .admin, act: .export,
      query: [.integer("limit", in: 1...1000, "How many events; 50 by default")]
    ) { exchange in
      try exchange.readMember {
        try Explanation(of: $1, in: $0).report(limit: exchange.value("limit") ?? 50)
      }
    },
    Endpoint(
      .get, "/v1/admin/audit", "What was changed by hand, newest first", access: .admin,
      query: Parameter.paging + [.member]
    ) { exchange in
      let member: MemberKey? = try exchange.memberKey(in: "member")
      return try exchange.page { (cursor: Int?, limit: Int) in
        try exchange.store.read { try $0.audit.page(before: cursor, member: member, limit: limit) }
      }
    },
  ]
}
