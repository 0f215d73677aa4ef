import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem

enum OverviewEndpoints {
  static func all(of host: some Host) -> [Endpoint] {
    [
      Endpoint(
        "getStatus", .get, "/v1/admin/status", "How things stand, and what needs attention",
        access: .admin
      ) { try host.status(of: $0.store) },
      Endpoint(
        "getLoad", .get, "/v1/admin/load",
        "The work already set for the coming 30 days, by job and UTC day",
        access: .admin, workload: .slow, handler: load),
      Endpoint(
        "searchMembers", .get, "/v1/admin/members",
        "Find members; follow next_cursor even if a page is empty",
        access: .admin,
        query: Parameter.paging + [.text("search", "Text in the id, name, email or phone")],
        handler: search),
    ]
  }

  private static func search(_ exchange: Exchange) throws -> Paged<MemberProfile> {
    let (found, next): ([MemberProfile], MemberKey?) = try exchange.read {
      try $0.roster.search(
        for: exchange.value("search"), after: exchange.value("cursor"), limit: exchange.limit)
    }
    return Paged(items: found, nextCursor: next?.description)
  }

  private static func load(_ exchange: Exchange) throws -> ComingLoad.Report {
    try exchange.store.read { db in
      var load = ComingLoad(days: 30, from: db.now)
      try load.add(exchange.fitness.rulebook, in: db)
      try load.add(Delivery.job, counting: db.outbox.waiting)
      try load.add(exchange.backend.catalog, in: db)
      return load.report
    }
  }
}
