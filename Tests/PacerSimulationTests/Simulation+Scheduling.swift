import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Simulation {
  private static let mostMoves: Int = 2000

  var onDuty: [Daemon] { daemons.filter { !$0.isRetired } }

  func startDaemon() throws {
    let process: Process = try machine.spawn()
    try startScheduler(in: process, on: product.open(in: process))
    trace.note("start", "process \(process.process.pid)")
  }

  func startScheduler(in process: Process, on store: Store) throws {
    let scheduler: Scheduler = try process.standingIn {
      try catalog.scheduler(in: SchedulerContext(store: store, wakeup: try Wakeup()))
    }
    daemons.append(Daemon(process: process, scheduler: scheduler))
  }

  /// A few steps and sends in any order, which may leave work half done.
  func work(moves: Int) throws {
    for _ in 0..<moves {
      if onDuty.isEmpty { try startDaemon() }
      _ = try advance(dice.pick(daemons))
    }
  }

  /// Lets the schedulers run until they are idle, and then nothing may be due. It gives up when a
  /// fault strikes.
  func settle() throws {
    if onDuty.isEmpty { try startDaemon() }
    // Long enough for a failed job's rest to end, and for leases to be looked at again.
    machine.microseconds += 2_000_000
    let strikes: Int = machine.strikes
    var busy: [Daemon] = daemons
    var hasWaited: Bool = false
    for _ in 0..<Self.mostMoves {
      let daemon: Daemon = dice.pick(busy)
      if try advance(daemon) {
        busy = daemons
      } else {
        busy.removeAll { $0 === daemon || !$0.process.isRunning }
      }
      guard machine.strikes == strikes else { return }
      guard busy.isEmpty else { continue }
      if let undone = checker.chores.undone(at: now, highWater: highWater) {
        guard !hasWaited else { throw Violation(.lost, undone) }
        // The longest rest after an interruption.
        machine.microseconds += 16_000_000
        (busy, hasWaited) = (daemons, true)
        continue
      }
      checker.chores.noteIdle(highWater: highWater)
      // The store notes the time only once an hour, so a little under a day may count as a gap.
      if highWater - lastSettled > .hours(22) { purgesWaitUntil = highWater + .days(1) }
      lastSettled = now
      trace.note("idle")
      return try checker.requireNothingDue(at: now, purges: now >= purgesWaitUntil)
    }
    throw Violation(.unsettled, "the schedulers never come to rest")
  }

  /// `pacer run JOB`, for everyone or for one member, beside whatever the daemons are doing.
  func runByHand(for member: Int64?) throws {
    let name: String = dice.pick([
      "quota-reset", "subscription-renewal", "plan-refresh", "nutrition-lock", "lockout-expiry",
      "account-purge", "outbox", "override-expiry", "booking-expiry", "booking-close",
      "coach-slots", "streaks",
      "rating-prompt", "reminders", "weekly-summary", "session-expiry", "webhooks", "inbox",
    ])
    let member: Int64? = name == "inbox" ? nil : member
    trace.note("runByHand", "\(name) for \(member ?? 0)")
    let process: Process = try machine.spawn()
    defer {
      machine.end(process)
      process.threads = []
    }
    let store: Store = try product.open(in: process)
    let request = try ManualRun(
      of: name, in: catalog, subject: member.map(MemberKey.init(rawValue:)), by: Self.admin)
    let scheduler: Scheduler? = try attempt(in: process) { try request.scheduler(on: store) }
    guard let scheduler else { return }
    for _ in 0..<Self.mostMoves {
      guard process.isRunning, try advance(Daemon(process: process, scheduler: scheduler)) else {
        return
      }
      if dice.chance(30) { try work(moves: 1) }
    }
    throw Violation(.unsettled, "the run of \(name) never ends")
  }

  /// One send, attempt or step. Returns whether the daemon may have more to do.
  private func advance(_ daemon: Daemon) throws -> Bool {
    let process: Process = daemon.process
    defer { buryTheDead() }
    if !process.threads.isEmpty, dice.chance(70) {
      process.standingIn(process.threads.removeFirst())
      try checker.record(provider.takeCalls())
      try inspect { try $0.read { try checker.chores.look(at: $0, highWater: highWater) } }
      return true
    }
    let strikes: Int = machine.strikes
    let step: Scheduler.Step? = try attempt(in: process, daemon.scheduler.step)
    for failure in step?.failures ?? [] { try excuse(failure.error, strikesBefore: strikes) }
    nextDue = step?.nextDue
    if step?.didWork == true || machine.strikes > strikes {
      trace.note("step", "of process \(process.process.pid)")
      try check()
    }
    return step?.didWork == true || !process.threads.isEmpty
  }
}
