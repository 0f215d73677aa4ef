import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

enum HistoryEndpoints {
  static let all: [Endpoint] = [
    events("listEvents", at: "/v1/admin/events", for: .admin),
    Endpoint(
      "explainMember", .get, "/v1/admin/members/{id}/explain",
      "What happened to a member and why, and what is next",
      access: .admin, act: .export,
      query: [.integer("limit", in: 1...1000, "How many events; 50 by default")]
    ) { exchange in
      try exchange.readMember {
        try Explanation(
          of: $1, limit: exchange.value("limit") ?? 50, rules: exchange.backend.catalog, in: $0)
      }
    },
    Endpoint(
      "listAudit", .get, "/v1/admin/audit", "What was changed by hand, newest first",
      access: .admin,
      query: Parameter.paging + [.member]
    ) { exchange in
      let member: MemberKey? = try exchange.memberKey(in: "member")
      return try exchange.page(by: \Audit.Entry.id) { cursor, limit in
        try exchange.store.read { try $0.audit.page(before: cursor, subject: member, limit: limit) }
      }
    },
  ]

  static func events(_ id: String, at path: String, for access: Access) -> Endpoint {
    Endpoint(
      id, .get, path, "Events, oldest first; any event's id is a cursor", access: access,
      query: Parameter.paging + [.member, .text("type", "Only this type, such as quota.reset")]
    ) { exchange in
      let filter = Events.Filter(
        type: exchange.json("type").string.map(EventType.init(rawValue:)),
        subject: try exchange.memberKey(in: "member"))
      return try exchange.page(by: \Event.id) { cursor, limit in
        try exchange.store.read {
          try $0.events.page(after: cursor, matching: filter, limit: limit)
        }
      }
    }
  }
}
