import PacerDelivery
import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem

enum OverviewEndpoints {
  static let all: [Endpoint] = [
    Endpoint(.get, "/v1/admin/status", "How things stand, and what needs attention", access: .admin)
    { try $0.host.status(of: $0.store) },
    Endpoint(
      .get, "/v1/admin/load", "The work already set for the coming 30 days, by job and UTC day",
      access: .admin, lane: .slow, handler: load),
    Endpoint(
      .get, "/v1/admin/members", "Find members; follow next_cursor even if a page is empty",
      access: .admin,
      query: Parameter.paging + [.text("search", "Text in the id, name, email or phone")]
    ) { exchange in
      try exchange.read {
        try $0.members.search(
          for: exchange.value("search"), after: exchange.value("cursor"),
          limit: exchange.value("limit") ?? 100)
      }
    },
  ]

  private static func load(_ exchange: Exchange) throws -> JSON {
    try exchange.store.read { db in
      var load: ComingLoad = ComingLoad(days: 30, from: db.now)
      try load.add(Fitness.rulebook, in: db)
      try load.add(Delivery.job, counting: db.outbox.waiting)
      try load.add(exchange.backend.catalog, in: db)
      return load.json
    }
  }
}
