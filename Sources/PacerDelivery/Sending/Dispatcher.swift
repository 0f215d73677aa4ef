import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Empties the outbox. Each turn records what the sending threads have finished and leases their
/// next messages, in one commit. Drain `inFlight` before discarding it: only the leases of a
/// process that has ended are reclaimed.
package final class Dispatcher: Activity {
  package let name: JobName = Delivery.job
  package var mayStart: Bool = true {
    didSet { if !mayStart { recallClaims() } }
  }

  private let delivery: Delivery
  private let workplace: Workplace
  private let carrier: (Route) -> Carrier
  private let receipts: ReceiptWatch
  private var lanes: [Route: Lane] = [:]
  private let completions: Mailbox<Completion> = Mailbox()
  /// Kept until a commit succeeds, since forgetting a result would send the message again.
  private var unrecorded: [Completion] = []
  private var leases: LeaseWatch
  /// What other processes have held messages for, and this one may be able to send them despite.
  private var clearable: [Obstacle] = []
  /// Looking only once a second keeps two processes from passing a message back and forth.
  private var sinceObstacleCheck: Stopwatch?
  private var size: BatchSize = BatchSize()
  private var tally: Tally
  private var isShutDown: Bool = false

  /// Security messages first.
  private static let priorities: [Bool] = [true, false]

  init(_ delivery: Delivery, at workplace: Workplace, carrier: @escaping (Route) -> Carrier) {
    self.delivery = delivery
    self.workplace = workplace
    self.carrier = carrier
    leases = LeaseWatch(
      owners: "SELECT DISTINCT owner FROM pacer_outbox WHERE owner IS NOT NULL", in: workplace.store
    )
    receipts = ReceiptWatch(delivery, at: workplace)
    tally = Tally(job: Delivery.job, trigger: workplace.trigger)
  }

  package var inFlight: Int {
    lanes.values.reduce(unrecorded.count + receipts.inFlight) { $0 + $1.inFlight }
  }

  package func nextDue(in db: Transaction) throws -> Instant? {
    if !unrecorded.isEmpty || completions.count > 0 { return db.now }
    var due: Instant? = isStarting ? try nextStart(in: db) : nil
    due.lower(to: try receipts.nextDue(mayStart: isStarting, in: db))
    if inFlight == 0, due ?? .latest > db.now { tally.close() }
    return due
  }

  package func takeTurn() throws {
    for completion in completions.takeAll() {
      lane(for: completion.claim.route).release(completion.claim)
      unrecorded.append(completion)
    }
    let (claims, updated): ([Claim], Tally) = try workplace.store.write { db in
      let turn: Turn = Turn(delivery, in: db)
      for completion in unrecorded {
        try turn.handling(completion.claim.message.key) { try turn.record(completion) }
      }
      if isStarting { try start(in: turn) }
      try turn.firstDeath?.raise(through: delivery, in: db)
      let dueAt: Instant = unrecorded.map(\.claim.dueAt).min() ?? db.now
      return (turn.claims, try tally.adding(turn.settled, dueAt: dueAt, in: db))
    }
    tally = updated
    unrecorded = []
    leases.forget()
    for claim in claims { lane(for: claim.route).post(claim) }
    try receipts.takeTurn(mayStart: isStarting)
  }

  /// Sends that have begun run to their end, which the provider's timeout bounds.
  package func shutDown() {
    isShutDown = true
    recallClaims()
  }

  private var isStarting: Bool { mayStart && !isShutDown }

  private func nextStart(in db: Transaction) throws -> Instant? {
    if sinceObstacleCheck.map({ $0.elapsed >= .seconds(1) }) ?? true {
      sinceObstacleCheck = Stopwatch()
      clearable = try db.heldMessages.obstacles().filter(delivery.mayClear)
    }
    if try leases.findsDeadOwner(in: db) || !clearable.isEmpty { return db.now }
    let backlog: Backlog = Backlog(of: workplace.member, in: db)
    var due: Instant? = try backlog.nextExpiry()
    due.lower(to: try delivery.nextDetour(from: backlog, in: db))
    for route in try backlog.routes() {
      for isSecurity in Self.priorities where try room(on: route, isSecurity, in: db) > 0 {
        due.lower(to: try backlog.nextAttempt(on: route, isSecurity: isSecurity))
      }
    }
    return due
  }

  private func start(in turn: Turn) throws {
    let db: Transaction = turn.db
    let stopwatch: Stopwatch = Stopwatch()
    let backlog: Backlog = Backlog(of: workplace.member, in: db)
    let routes: [Route] = try backlog.routes()
    // Each kind of work gets a share of the batch, so that none can starve another.
    let share: Int = max(1, size.rows(in: db) / (routes.count + 1))
    for owner in leases.deadOwners { try turn.reclaim(from: owner) }
    clearable = try clearable.filter {
      try db.heldMessages.release(from: $0, limit: share) == share
    }
    try turn.dropExpired(from: backlog, limit: share)
    try turn.detourDue(from: backlog, limit: share)
    for route in routes {
      let probe: Instant? = try db.outages.probeTime(of: route)
      guard probe ?? .earliest <= db.now else { continue }
      for isSecurity in Self.priorities {
        let count: Int = try turn.claim(
          on: route, isSecurity: isSecurity, from: backlog,
          room: room(on: route, isSecurity, in: db), limit: share)
        // Ordinary messages wait for a turn that finds no security message to start.
        if count > 0 { break }
      }
    }
    size.learn(rows: turn.examined, took: stopwatch)
  }

  /// A paused route is probed by one message at a time.
  private func room(on route: Route, _ isSecurity: Bool, in db: Transaction) throws -> Int {
    let lane: Lane = lane(for: route)
    if try db.outages.probeTime(of: route) != nil { return lane.inFlight == 0 ? 1 : 0 }
    return lane.room(forSecurity: isSecurity)
  }

  private func lane(for route: Route) -> Lane {
    if let lane = lanes[route] { return lane }
    let lane: Lane = Lane(carrier(route), delivery: delivery) {
      [completions, bell = workplace.bell] completion in
      completions.post(completion)
      bell.ring()
    }
    lanes[route] = lane
    return lane
  }

  private func recallClaims() {
    for lane in lanes.values { lane.recall() }
  }
}
