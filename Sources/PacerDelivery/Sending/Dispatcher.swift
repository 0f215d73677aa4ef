import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Empties the outbox. Each batch records what the sending threads have finished and leases their
/// next messages, in one commit. Drain `inFlight` before discarding the dispatcher: only the leases
/// of a process that has ended are reclaimed.
package final class Dispatcher: Activity {
  package let name: JobName = Delivery.job
  package var mayStart: Bool = true {
    didSet { if !mayStart { recallClaims() } }
  }

  private let delivery: Delivery
  private let context: SchedulerContext
  private let transport: (Route) -> Transport
  private let receipts: [ReceiptWatch]
  private var pools: [Route: SenderPool] = [:]
  private let completions: Mailbox<Completion> = .init()
  /// Kept until a commit succeeds, since forgetting a result would send the message again.
  private var unrecorded: [Completion] = []
  private var leases: LeaseWatch
  /// Obstacles for which messages are held, and which may not apply to this process.
  private var clearable: [Obstacle] = []
  /// Looking only once a second keeps two processes from passing a message back and forth.
  private var sinceObstacleCheck: Stopwatch?
  private var size: BatchSize = .init()
  private var recorder: RunRecorder
  private var isShutDown: Bool = false

  /// Security messages first.
  private static let priorities: [Bool] = [true, false]

  init(
    _ delivery: Delivery, in context: SchedulerContext, transport: @escaping (Route) -> Transport
  ) {
    self.delivery = delivery
    self.context = context
    self.transport = transport
    leases = LeaseWatch(
      owners: "SELECT DISTINCT owner FROM pacer_outbox WHERE owner IS NOT NULL", in: context.store
    )
    receipts = delivery.routesWithReceipts.map(\.route).compactMap {
      ReceiptWatch($0, through: transport($0), delivery, in: context)
    }
    recorder = RunRecorder(job: Delivery.job, in: context)
  }

  package var inFlight: Int {
    (pools.values.map(\.inFlight) + receipts.map(\.inFlight)).reduce(unrecorded.count, +)
  }

  package func nextDue(in db: Transaction) throws -> Instant? {
    if !unrecorded.isEmpty || completions.count > 0 { return db.now }
    var due: Instant? = isStarting ? try nextStart(in: db) : nil
    for watch in receipts { due.lower(to: try watch.nextDue(mayStart: isStarting, in: db)) }
    if inFlight == 0, due ?? .latest > db.now { recorder.close() }
    return due
  }

  package func runBatch() throws {
    for completion in completions.takeAll() {
      pool(for: completion.claim.route).release(completion.claim)
      unrecorded.append(completion)
    }
    let (claims, paused, updated): ([Claim], Set<Route>, RunRecorder) = try context.store.write {
      db in
      let batch = DispatchBatch(delivery, origins: context.origins, in: db)
      for completion in unrecorded {
        try batch.handling(completion.claim.message.key) { try batch.record(completion) }
      }
      if isStarting { try start(in: batch) }
      try batch.firstDeath?.raise(through: delivery, in: db)
      let dueAt: Instant = unrecorded.map(\.claim.dueAt).min() ?? db.now
      return (batch.claims, batch.paused, try recorder.adding(batch.settled, dueAt: dueAt, in: db))
    }
    recorder = updated
    unrecorded = []
    leases.forget()
    for route in paused { pools[route]?.recall() }
    for claim in claims { pool(for: claim.route).post(claim) }
    for watch in receipts { try watch.runBatch(mayStart: isStarting) }
  }

  /// Sends that have begun run to their end, which the provider's timeout bounds.
  package func shutDown(after wait: Span) {
    isShutDown = true
    recallClaims()
  }

  private var isStarting: Bool { mayStart && !isShutDown }

  private func nextStart(in db: Transaction) throws -> Instant? {
    if sinceObstacleCheck.map({ $0.elapsed >= .seconds(1) }) ?? true {
      sinceObstacleCheck = Stopwatch()
      clearable = try db.heldMessages.obstacles().filter {
        try delivery.mayClear($0, origins: context.origins, in: db)
      }
    }
    if try leases.findsDeadOwner(in: db) || !clearable.isEmpty { return db.now }
    let backlog = Backlog(of: context.subject, in: db)
    var due: Instant? = try backlog.nextExpiry()
    due.lower(to: try delivery.nextDetour(from: backlog, in: db))
    for (route, time) in try db.refusals.reviews() where !busyRoutes.contains(route) {
      due.lower(to: time)
    }
    for lane in try backlog.routes().flatMap({ try delivery.lanes(of: $0, from: backlog, in: db) })
    {
      for isSecurity in Self.priorities where room(in: lane, isSecurity: isSecurity) > 0 {
        let first: Instant? = try backlog.firstDue(on: lane.queue, isSecurity: isSecurity)
        due.lower(to: first.map { max($0, lane.probeAt ?? $0) })
      }
    }
    return due
  }

  private func start(in batch: DispatchBatch) throws {
    let db: Transaction = batch.db
    let stopwatch = Stopwatch()
    let backlog = Backlog(of: context.subject, in: db)
    let routes: [Route] = try backlog.routes()
    // Each kind of work gets a share of the batch, so that none can starve another.
    let share: Int = max(1, size.rows(in: db) / (routes.count + 1))
    for owner in leases.deadOwners { try batch.reclaim(from: owner) }
    clearable = try clearable.filter {
      try db.heldMessages.release(from: $0, limit: share) == share
    }
    try batch.dropExpired(from: backlog, limit: share)
    try batch.detourDue(from: backlog, limit: share)
    for route in routes {
      let lanes: [Lane] = try delivery.lanes(of: route, from: backlog, in: db)
      // A code is not spent on a probe, which may take a timeout, if a failover could carry it.
      let isAllPaused: Bool = lanes.allSatisfy { $0.probeAt != nil }
      for lane in lanes where lane.probeAt ?? .latest <= db.now {
        _ = try batch.claim(in: lane, room: room(in: lane, isSecurity: true), limit: share) {
          try backlog.probes(on: route, preferringSecurity: isAllPaused, limit: $0)
        }
      }
      guard let lane = lanes.last, !isAllPaused else { continue }
      for isSecurity in Self.priorities {
        let room: Int = room(in: lane, isSecurity: isSecurity)
        let count: Int = try batch.claim(in: lane, room: room, limit: share) {
          try backlog.due(on: route, isSecurity: isSecurity, limit: $0)
        }
        // Ordinary messages wait for a batch that finds no security message to start.
        if count > 0 { break }
      }
    }
    try batch.reviewRefusals(exceptOn: busyRoutes.union(batch.claims.map(\.route)))
    size.learn(rows: batch.examined, took: stopwatch)
  }

  private var busyRoutes: Set<Route> { Set(pools.filter { $0.value.inFlight > 0 }.keys) }

  /// A paused provider is probed by one message at a time. What a failover takes for a paused
  /// country counts against the first provider's room, or nothing would bound it.
  private func room(in lane: Lane, isSecurity: Bool) -> Int {
    guard let first = lane.carriers.first.map(pool) else { return 0 }
    if lane.probeAt != nil { return first.inFlight == 0 ? 1 : 0 }
    return lane.carriers.dropFirst().reduce(first.room(forSecurity: isSecurity)) {
      $0 - (pools[$1]?.inFlight(isSecurity: isSecurity) ?? 0)
    }
  }

  private func pool(for route: Route) -> SenderPool {
    if let pool = pools[route] { return pool }
    let pool = SenderPool(transport(route), delivery: delivery) {
      [completions, wakeup = context.wakeup] completion in
      completions.post(completion)
      wakeup.wake()
    }
    pools[route] = pool
    return pool
  }

  private func recallClaims() {
    for pool in pools.values { pool.recall() }
  }
}
