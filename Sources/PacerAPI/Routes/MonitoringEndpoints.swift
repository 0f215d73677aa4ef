import PacerDelivery
import PacerEngine
import PacerHTTP
import PacerStore
import PacerSystem
import PacerTime

/// None of these tells anything about a member, so monitors need no key.
enum MonitoringEndpoints {
  static let latency: Histogram = Histogram(
    "pacer_request_seconds", "From a request's arrival to its answer, by route and status.")

  static let all: [Endpoint] = [
    Endpoint(.get, "/healthz", "The process is up", access: .anyone, traits: .page) { _ in
      ["status": "ok"] as JSON
    },
    Endpoint(.get, "/readyz", "The scheduler is at work", access: .anyone, traits: .page) {
      exchange in
      if let stall = exchange.host.stall { throw Problem.busy(stall) }
      return ["status": "ok"] as JSON
    },
    Endpoint(.get, "/metrics", "For Prometheus", access: .anyone, lane: .slow, traits: .page) {
      exchange in
      let families: [String] =
        try exchange.store.read { try gauges(of: exchange.backend, in: $0) } + [
          try stuckWork(of: exchange.backend, in: exchange.store),
          Exposition.gauge(
            "pacer_ready", "1 while the scheduler is at work.",
            [([:], exchange.host.stall == nil ? 1 : 0)]),
          EngineMetrics.lateness.exposition, EngineMetrics.outcomes.exposition,
          Store.lockTime.exposition, latency.exposition,
        ]
      return Response(200, type: "text/plain; version=0.0.4", body: families.joined().bytes)
    },
  ]

  private static func stuckWork(of backend: Backend, in store: Store) throws -> String {
    let blockages: [Blockage] =
      try backend.catalog.blockages(in: store) + backend.delivery.blockages(in: store)
    return Exposition.gauge(
      "pacer_stuck", "Runs, messages and schedules that wait with nobody to do them, by reason.",
      Blockage.Reason.allCases.map { reason in
        let count: Int = blockages.filter { $0.reason == reason }.reduce(0) { $0 + $1.count }
        return (["reason": reason.rawValue], Double(count))
      })
  }

  private static func gauges(of backend: Backend, in db: Transaction) throws -> [String] {
    let outbox: JSON = try db.outbox.summary()
    let overdue: [(Labels, Double)] = try backend.catalog.overdue(in: db).map {
      (["job": $0.rawValue], Double($1))
    }
    func gauge(_ name: String, _ help: String, _ value: Int?) -> String {
      Exposition.gauge(name, help, [([:], Double(value ?? 0))])
    }
    return [
      Exposition.gauge("pacer_overdue_rows", "Rows and runs whose time has passed.", overdue),
      gauge("pacer_set_aside_rows", "Rows that could not be settled.", try db.setAside.count()),
      gauge(
        "pacer_set_aside_files", "Bad files that the daemon runs without.", backend.filesSetAside),
      gauge("pacer_key_ok", "1 while the daemon has the store's key.", backend.isKeySound ? 1 : 0),
      Exposition.gauge(
        "pacer_outbox_messages", "Messages in the outbox, by state.",
        ["waiting", "sending", "dead"].map { (["state": $0], Double(outbox[$0].int ?? 0)) }),
      gauge(
        "pacer_outbox_oldest_seconds", "The age of the oldest unsent message.",
        outbox["oldest_age_seconds"].int),
      gauge(
        "pacer_outbox_paused_routes", "Routes whose provider is down.",
        outbox["outages"].elements.count),
      gauge("pacer_wal_bytes", "The size of the write-ahead log.", backend.location.walBytes),
    ]
  }
}
