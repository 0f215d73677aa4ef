import PacerStore
import PacerSystem
import PacerTime

/// What the app does to the store by itself.
extension Simulation {
  func runningApp() throws -> App {
    buryTheDead()
    let running: App = try app ?? App(on: machine)
    app = running
    return running
  }

  func post(_ report: Report, of key: Int64, at time: Instant) throws {
    guard let member = checker.people[key]?.name, !checker.isClockWild else { return }
    let coach: String? = report.coach.flatMap { checker.people[$0]?.name }
    var id: Int64 = 0
    let isCommitted: Bool = try writeAsApp { app in
      if let (meter, amount) = report.usage {
        id = try app.insert(
          into: "usage",
          [
            "member": member, "at": time, "kind": meter, "amount": amount,
            "idempotency_key": report.id,
          ])
      } else {
        id = try app.insert(
          into: "activity",
          [
            "member": member, "at": time, "kind": report.words.name, "coach": coach,
            "idempotency_key": report.id, "calories": report.calories,
          ])
      }
    }
    guard isCommitted else { return }
    trace.note("posted", "\(report.words.name) of \(key) at \(time), as row \(id)")
    checker.inbox.append(Checker.Posted(id: id, member: key, report: report, time: time))
  }

  /// Some are for later, and some come twice under one key.
  func addTasks() throws {
    guard !checker.isClockWild else { return }
    let tasks: [(number: Int, time: Instant?)] = (0..<dice.roll(1...4)).map { _ in
      serial += 1
      return (serial, dice.chance(50) ? nil : now + dice.span(upTo: .days(2)))
    }
    let isCommitted: Bool = try writeAsApp { app in
      for (number, time) in tasks + (dice.chance(20) ? tasks : []) {
        _ = try app.insert(
          into: "tasks", ["job": "post", "payload": number, "run_at": time, "unique_key": number])
      }
    }
    for (number, time) in isCommitted ? tasks : [] {
      trace.note("task", "\(number) for \(time?.description ?? "now")")
      checker.chores.add(task: number, at: time ?? highWater - .days(1))
    }
  }

  /// Pacer tries to go on, with work perhaps half done, while the app has the write lock.
  func holdLock() throws {
    try work(moves: dice.roll(0...3))
    try runningApp().write { try work(moves: dice.roll(2...6)) }
  }

  /// Returns whether it committed.
  func writeAsApp(_ body: (App) throws -> Void) throws -> Bool {
    let app: App = try runningApp()
    let commits: Bool = dice.chance(95)
    try app.write(commits: commits) {
      try body(app)
      if dice.chance(10) { try work(moves: 2) }
    }
    if dice.chance(5) {
      trace.note("long read")
      try app.beginReading()
    }
    return commits
  }
}
