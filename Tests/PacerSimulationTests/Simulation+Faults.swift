import PacerEngine
import PacerStore
import PacerTime

extension Simulation {
  func injectFault() throws {
    let fault: Fault = dice.pick(weighted: [
      (6, .crashBeforeCommit), (6, .crashAfterCommit), (4, .crashBeforeSend), (6, .crashAfterSend),
      (3, .kill), (2, .powerCut), (5, .busy), (6, .readError), (6, .writeError), (6, .syncError),
      (5, .diskFull), (6, .providerRetry), (3, .providerDown), (8, .clockBack), (2, .clockAhead),
      (2, .clockWild), (3, .outage), (4, .secondScheduler), (6, .appLock), (3, .shutdown),
    ])
    // Runs in flight make for more to go wrong.
    if dice.chance(30) { try addTasks() }
    switch fault {
    case .appLock: try holdLock()
    case .shutdown:
      try work(moves: dice.roll(1...3))
      if !daemons.isEmpty { stop(dice.pick(daemons)) }
    case .crashBeforeCommit, .writeError, .readError: machine.trap = (fault, dice.roll(0...80))
    case .crashAfterCommit, .syncError: machine.trap = (fault, dice.roll(0...8))
    case .crashBeforeSend, .crashAfterSend: machine.trap = (fault, 0)
    case .busy, .diskFull:
      // Beginning in the middle of some work finds more than beginning at rest.
      try work(moves: dice.roll(0...3))
      machine.spell = fault
    case .providerDown: provider.isDown = true
    case .providerRetry, .providerWait, .providerRefusal, .providerBounce, .providerTimeout:
      provider.failureRate = dice.pick([0, 20, 60])
    case .kill:
      try work(moves: dice.roll(1...3))
      guard !daemons.isEmpty else { return }
      trace.note(fault.rawValue)
      machine.end(dice.pick(daemons).process)
      buryTheDead()
    case .powerCut:
      try work(moves: dice.roll(0...3))
      try cutPower(as: fault)
    case .outage:
      try cutPower(as: fault)
      try setClock(to: now + dice.span(upTo: .days(dice.chance(30) ? 80 : 10)))
    case .clockBack: try stepClockBack(upTo: dice.pick([.seconds(2), .minutes(20), .hours(20)]))
    case .clockAhead:
      trace.note(fault.rawValue)
      try setClock(to: now + dice.span(upTo: .days(4)))
    case .clockWild: try setClockWild()
    case .secondScheduler:
      guard onDuty.count < 2 else { return }
      while onDuty.count < 2 { try startDaemon() }
      trace.note(fault.rawValue)
    }
  }

  /// Never by a day in all: records of failed sign-ins go after that, which the model leaves out.
  func stepClockBack(upTo longest: Span) throws {
    trace.note(Fault.clockBack.rawValue)
    try setClock(to: max(now - dice.span(upTo: longest), highWater - .hours(23)))
  }

  private func cutPower(as fault: Fault) throws {
    trace.note(fault.rawValue)
    machine.cutPower()
    if case .failure(let error) = Result(catching: runningServer) {
      throw Violation(.lost, "the store did not survive a power cut: \(error)")
    }
    try inspect { store in
      try store.read { db in
        for key in checker.people.keys.sorted() { try checker.compare(key, in: db) }
      }
    }
  }

  /// A clock that is wrong by months must change nothing for any member, until it is put right.
  private func setClockWild() throws {
    try work(moves: dice.roll(0...2))
    let right: Instant = now
    trace.note(Fault.clockWild.rawValue)
    clock.set(highWater + .days(dice.roll(46...4000)))
    checker.isClockWild = true
    try work(moves: 4)
    try act()
    checker.isClockWild = false
    clock.set(right)
  }
}
