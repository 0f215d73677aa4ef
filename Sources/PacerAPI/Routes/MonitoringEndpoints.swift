import PacerDelivery
import PacerEngine
import PacerFitness
import PacerHTTP
import PacerStore
import PacerSystem
import PacerTime

/// None of these tells anything about a member, so monitors need no key.
enum MonitoringEndpoints {

  static let all: [Endpoint] = [
    .page(.get, "/healthz") { _ in ok },
    .page(.get, "/readyz") { exchange in
      if let stall = exchange.api.host.stall { throw Problem.busy(stall) }
      return ok
    },
    .page(.get, "/metrics", workload: .slow) {
      exchange in
      let metrics: Metrics = exchange.backend.location.metrics
      exchange.backend.catalog.openSeries(in: metrics)
      let families: [String] =
        try exchange.store.read { try gauges(of: exchange.backend, in: $0) } + [
          try stuckWork(of: exchange.backend, in: exchange.store),
          Exposition.gauge(
            "pacer_ready", "1 while the scheduler is at work.",
            [([:], exchange.api.host.stall == nil ? 1 : 0)]),
          metrics.histogram(.lateness).exposition, metrics.counter(.outcomes).exposition,
          metrics.histogram(.lockTime).exposition, exchange.api.latency.exposition,
        ]
      return Response(200, type: "text/plain; version=0.0.4", body: families.joined().bytes)
    },
  ]

  private static let ok: Response = .init(json: ["status": "ok"] as JSON)

  private static func stuckWork(of backend: Backend, in store: Store) throws -> String {
    let stuckWork: [StuckWork] =
      try backend.catalog.stuckWork(in: store) + backend.delivery.stuckWork(in: store)
      + backend.fitness.read(from: store) { try $0.memberTable.stuckWork() }
    return Exposition.gauge(
      "pacer_stuck", "Runs, messages and schedules that wait with nobody to do them, by reason.",
      StuckWork.Reason.allCases.map { reason in
        let count: Int = stuckWork.filter { $0.reason == reason }.reduce(0) { $0 + $1.count }
        return (["reason": reason.rawValue], Double(count))
      })
  }

  private static func gauges(of backend: Backend, in db: Transaction) throws -> [String] {
    let outbox: OutboxSummary = try db.outbox.summary()
    let overdue: [(Labels, Double)] = try backend.catalog.overdue(in: db).map {
      (Labels(job: $0), Double($1))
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
        [("waiting", outbox.waiting), ("sending", outbox.sending), ("dead", outbox.dead)].map {
          (["state": $0], Double($1))
        }),
      gauge(
        "pacer_outbox_oldest_seconds", "The age of the oldest unsent message.",
        outbox.oldestAgeSeconds),
      gauge(
        "pacer_outbox_paused_routes", "Routes whose provider is down.",
        outbox.outages.count),
      gauge("pacer_wal_bytes", "The size of the write-ahead log.", backend.location.walBytes),
    ] + (try backend.catalog.gauges(in: db))
  }
}

extension Metric {
  static let latency: Metric = .init(
    "pacer_request_seconds", "From a request's arrival to its answer, by route and status.")
}
