import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

@testable import PacerFitness

extension Simulation {
  static let admin: Actor = Actor(rawValue: "user:simulation")

  /// Midnights that are skipped or repeated, odd offsets, and both sides of the date line.
  private static let zones: [String] = [
    "Africa/Cairo", "America/Santiago", "America/Havana", "Asia/Beirut", "Atlantic/Azores",
    "America/Nuuk", "Africa/Casablanca", "Australia/Lord_Howe", "Pacific/Chatham",
    "America/St_Johns", "Asia/Kathmandu", "Pacific/Kiritimati", "Pacific/Pago_Pago", "Asia/Riyadh",
  ]

  private enum Deed {
    case join, signIn, guess, use, changeTier, paidThrough, refund, nutrition, travel, leave
    case delete, runByHand
  }

  func act() throws {
    let present: [Int64] = checker.people.keys.sorted().filter {
      awayUntil[$0] ?? .earliest <= now
    }
    guard !present.isEmpty else { return try join() }
    let key: Int64 = dice.pick(present)
    let deed: Deed = dice.pick(weighted: [
      (checker.people.count < 6 ? 4 : 0, .join), (5, .signIn), (5, .guess), (30, .use),
      (14, .changeTier), (3, .paidThrough), (3, .refund), (10, .nutrition), (10, .travel),
      (1, .leave), (2, .delete), (4, .runByHand),
    ])
    if checker.people[key]?.isDeleted == true, deed != .runByHand {
      return try ask(.signIn(isRight: true), of: key)
    }
    switch deed {
    case .join: try join()
    case .signIn: try ask(.signIn(isRight: true), of: key)
    case .guess: try guessPasswords(of: key)
    case .use:
      serial += 1
      let calls: Bool = dice.chance(25)
      let use: Request = .use(calls: calls, count: dice.roll(1...(calls ? 3 : 14)), key: serial)
      let server: Process = try runningServer().process
      try ask(use, of: key)
      // A client that got no answer asks again.
      if !server.isRunning || dice.chance(15) { try ask(use, of: key) }
    case .changeTier:
      let tier: Int = checker.people[key]?.tier ?? 0
      try ask(.changeTier(dice.pick([0, 0, 0, 1, 2])), of: key)
      if dice.chance(15) { try ask(.changeTier(tier), of: key) }
    case .paidThrough: try ask(.paidThrough(now + .hours(dice.roll(-120...900))), of: key)
    case .refund: try ask(.refund, of: key)
    case .nutrition: try ask(.generateNutrition, of: key)
    case .travel: try ask(.travel(try Zone(parsing: dice.pick(Self.zones))), of: key)
    case .leave: awayUntil[key] = highWater + .days(dice.roll(60...120))
    case .delete: try ask(.delete, of: key)
    case .runByHand: try runByHand(for: dice.chance(50) ? key : nil)
    }
  }

  func join() throws {
    serial += 1
    let person: Person = Person(
      name: "m\(serial)", zone: try Zone(parsing: dice.pick(Self.zones)),
      anchorDay: dice.pick([nil, nil, nil, 1, 28, 29, 30, 31, dice.roll(1...31)]),
      hasIntake: dice.chance(75), at: now)
    var fields: MemberFields = MemberFields()
    fields.id = try MemberID(parsing: person.name)
    fields.email = try EmailAddress(parsing: person.name + "@example.com")
    (fields.zone, fields.passwordHash) = (person.zone, product.passwordHash)
    (fields.anchor, fields.anchorDay) = (person.anchorDay == nil ? .utc : .local, person.anchorDay)
    if person.due[.firstPlan] != nil {
      (fields.intake.gender, fields.intake.goal) = (.female, .buildMuscle)
      fields.intake.location = .gym
    }
    let (process, store): (Process, Store) = try runningServer()
    let member: Member? = try attempt(in: process) {
      try product.app.write(to: store) { try $0.members.create(fields) }
    }
    guard let key = member?.key.rawValue else { return }
    trace.note("join", "\(person.name) as \(key) in \(person.zone), day \(person.anchorDay ?? 0)")
    checker.people[key] = person
    try check(asked: key)
  }

  /// Mostly wrong ones, minutes apart, so that some runs lock and others outlast the window.
  private func guessPasswords(of key: Int64) throws {
    for _ in 0..<dice.roll(3...8) {
      try ask(.signIn(isRight: dice.chance(15)), of: key)
      guard !checker.isClockWild else { return }
      if dice.chance(8) { try stepClockBack(upTo: .minutes(10)) }
      try setClock(to: now + dice.pick([.zero, .seconds(20), .minutes(1), .minutes(5)]))
    }
  }

  private func ask(_ request: Request, of key: Int64) throws {
    guard var person = checker.people[key] else { return }
    let (process, store): (Process, Store) = try runningServer()
    var answer: String? = try attempt(in: process) {
      do {
        return try perform(request, by: person.name, MemberKey(rawValue: key), in: store)
      } catch let refusal as Refusal {
        return refusal.code
      }
    }
    let (name, detail): (String, String) = request.words
    trace.note(answer == nil ? "failed" : name, "\(detail) by \(key): \(answer ?? name)")
    // A deleted member's address fails and locks as any unknown one does.
    if person.isDeleted, answer != nil, answer != "ok" { answer = "stranger" }
    if let answer {
      let expected: String = person.answer(request, at: now)
      guard answer == expected else {
        throw Violation(
          Int(answer) ?? 0 > Int(expected) ?? 0 ? .overdrawn : .model,
          "\(name) \(detail) by \(person.name) gave \(answer), and in the model \(expected)")
      }
      if case .use(_, let count, _) = request, answer != String(count) { trace.note("over quota") }
      if answer == "account_locked" { trace.note("locked out") }
      checker.people[key] = person
    }
    try check(asked: key)
  }

  private func perform(_ request: Request, by name: String, _ key: MemberKey, in store: Store)
    throws -> String
  {
    let app: Fitness = product.app
    func write<Value>(_ body: (Scope) throws -> Value) throws { _ = try app.write(to: store, body) }
    switch request {
    case .signIn(let isRight):
      _ = try app.signIn(
        try EmailAddress(parsing: name + "@example.com"),
        password: Secret(isRight ? Installation.password : "wrong"), in: store)
    case .use(let calls, let count, let serial):
      return try app.write(to: store) { scope in
        let granted: Int = try (0..<count).count { index in
          do {
            _ = try scope.quotas.use(
              calls ? .call : .message, by: key, idempotencyKey: "\(serial)/\(index)")
            return true
          } catch let refusal as Refusal where refusal.code == "quota_exceeded" {
            return false
          }
        }
        return String(granted)
      }
    case .changeTier(let tier):
      let change: SubscriptionChange = SubscriptionChange(tier: Tier(rawValue: Person.tiers[tier]))
      try write { try $0.subscriptions.change(key, change, by: Self.admin) }
    case .paidThrough(let end):
      let change: SubscriptionChange = SubscriptionChange(paidThrough: .exact(end))
      try write { try $0.subscriptions.change(key, change, by: Self.admin) }
    case .refund: try write { try $0.subscriptions.refund(key, by: Self.admin) }
    case .generateNutrition: try write { try $0.nutrition.generate(for: key) }
    case .travel(let zone):
      var fields: MemberFields = MemberFields()
      fields.zone = zone
      try write { try $0.members.edit(key, with: fields, by: Self.admin) }
    case .delete: try write { try $0.privacy.requestDeletion(key, by: Self.admin) }
    }
    return "ok"
  }
}
