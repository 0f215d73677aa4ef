import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

@testable import PacerFitness

extension Simulation {
  static let admin = Actor(rawValue: "user:simulation")

  /// Midnights that are skipped or repeated, odd offsets, and both sides of the date line.
  private static let zones: [String] = [
    "Africa/Cairo", "America/Santiago", "America/Havana", "Asia/Beirut", "Atlantic/Azores",
    "America/Nuuk", "Africa/Casablanca", "Australia/Lord_Howe", "Pacific/Chatham",
    "America/St_Johns", "Asia/Kathmandu", "Pacific/Kiritimati", "Pacific/Pago_Pago", "Asia/Riyadh",
  ]

  private enum Deed {
    case join, signIn, guess, use, changeTier, paidThrough, refund, nutrition, travel, leave
    case delete, runByHand, visit, grant, chat, rate, log, remind, report, book, decide, contact
    case addTasks, editJobFiles, takePhotos
  }

  func act() throws {
    let present: [Int64] = checker.people.keys.sorted().filter {
      awayUntil[$0] ?? .earliest <= now
    }
    if dice.chance(checker.ledger.subscriber.isDisabled ? 20 : 1) { try enableSubscriber() }
    guard !present.isEmpty else { return try join() }
    let key: Int64 = dice.pick(present)
    let deed: Deed = dice.pick(weighted: [
      (checker.people.count < 6 ? 4 : 0, .join), (2, .signIn), (5, .guess), (20, .use),
      (11, .changeTier), (3, .paidThrough), (3, .refund), (8, .nutrition), (9, .travel),
      (1, .leave), (2, .delete), (4, .runByHand), (4, .visit), (8, .grant), (5, .chat), (2, .rate),
      (6, .log), (3, .remind), (5, .report), (12, .book), (9, .decide), (5, .contact),
      (8, .addTasks), (10, .takePhotos),
      (checker.chores.folder.isUsual ? 12 : 40, .editJobFiles),
    ])
    if checker.people[key]?.isDeleted == true, ![.runByHand, .visit, .log, .report].contains(deed) {
      return try ask(.signIn(isRight: true), of: key)
    }
    switch deed {
    case .join: try join()
    case .signIn: try ask(.signIn(isRight: true), of: key)
    case .guess: try guessPasswords(of: key)
    case .use:
      serial += 1
      let calls: Bool = dice.chance(25)
      let use: Request = .use(calls: calls, count: dice.roll(1...(calls ? 4 : 24)), key: serial)
      let server: Process = try runningServer().process
      try ask(use, of: key)
      // A client that got no answer asks again.
      if !server.isRunning || dice.chance(15) { try ask(use, of: key) }
    case .changeTier:
      let tier: Int = checker.people[key]?.tier ?? 0
      try ask(.changeTier(dice.pick([0, 0, 0, 0, 1, 2, 2, 3])), of: key)
      if dice.chance(40) { try ask(.changeTier(tier), of: key) }
    case .paidThrough: try ask(.paidThrough(now + .hours(dice.roll(-120...900))), of: key)
    case .refund: try ask(.refund, of: key)
    case .nutrition: try ask(.generateNutrition, of: key)
    case .travel: try ask(.travel(try Zone(parsing: dice.pick(Self.zones))), of: key)
    case .leave: awayUntil[key] = highWater + .days(dice.roll(60...120))
    case .delete: try ask(.delete, of: key)
    case .runByHand: try runByHand(for: dice.chance(50) ? key : nil)
    case .visit: try visit(as: key)
    case .grant: try grantOrRevoke(for: key)
    case .chat: try chat(as: key)
    case .rate: try rate()
    case .log: try logHabit(as: key)
    case .remind: try setReminder(of: key)
    case .report: try reportUsage(of: key)
    case .takePhotos: try takePhotos(as: key)
    case .book: try book(as: key)
    case .decide: try decideBooking()
    case .addTasks: try addTasks()
    case .editJobFiles: try editJobFiles()
    case .contact: try changeContact(of: key)
    }
  }

  func join() throws {
    serial += 1
    let hasEmail: Bool = dice.chance(85)
    let contact = Person.Contact(
      email: hasEmail ? "m\(serial)@example.com" : nil,
      phone: !hasEmail || dice.chance(70) ? "+2010\(10_000_000 + serial)" : nil)
    let hasCoach: Bool = checker.people.values.contains { $0.isCoach && !$0.isDeleted }
    let person = Person(
      name: "m\(serial)", isCoach: dice.chance(hasCoach ? 10 : 70),
      zone: try Zone(parsing: dice.pick(Self.zones)), contact: contact,
      anchorDay: dice.pick([nil, nil, nil, 1, 28, 29, 30, 31, dice.roll(1...31)]),
      hasIntake: dice.chance(75), at: now)
    var fields = MemberFields()
    fields.id = try MemberID(parsing: person.name)
    fields.email = try contact.email.map(EmailAddress.init(parsing:))
    fields.phone = try contact.phone.map(PhoneNumber.init(parsing:))
    fields.role = person.isCoach ? .coach : .member
    let anchorDay: Int? = person.quota.anchorDay
    (fields.zone, fields.passwordHash) = (person.zone, product.passwordHash)
    (fields.anchor, fields.anchorDay) = (anchorDay == nil ? .utc : .local, anchorDay)
    if person.due[.firstPlan] != nil {
      (fields.intake.gender, fields.intake.goal) = (.female, .buildMuscle)
      fields.intake.location = .gym
    }
    let (process, store): (Process, Store) = try runningServer()
    let member: Member? = try attempt(in: process) {
      try product.app.write(to: store) { try $0.members.create(fields) }
    }
    guard let key = member?.key.rawValue else { return }
    trace.note("join", "\(person.name) as \(key) in \(person.zone), day \(anchorDay ?? 0)")
    checker.studio.people[key] = person
    try check(asked: key)
    if dice.chance(50) { try changeContact(of: key) }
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
}
