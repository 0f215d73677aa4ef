import PacerMembers
import PacerTime

/// Sessions, grants and ways of being reached.
extension Simulation {
  /// Those who are neither deleted nor away.
  var activeMembers: [Int64] {
    checker.people.filter { !$0.value.isDeleted && awayUntil[$0.key] ?? .earliest <= now }.keys
      .sorted()
  }

  /// A new session with pauses in it, or else an old one's token.
  func visit(as key: Int64) throws {
    if dice.chance(60) { try ask(.signIn(isRight: true), of: key) }
    guard let id = sessionTokens[key]?.keys.max() else { return }
    for _ in 0..<dice.roll(1...3) {
      guard try pauseAroundHalfAnHour() else { return }
      try ask(dice.chance(15) ? .signOut(id) : .useSession(id), of: key)
    }
  }

  /// Sessions and chats both end after 30 minutes. Returns false if the clock is wild.
  func pauseAroundHalfAnHour() throws -> Bool {
    guard !checker.isClockWild else { return false }
    let pause: Span = dice.pick([
      .milliseconds(999), .seconds(1), .minutes(10), .minutes(30) - .milliseconds(1), .minutes(30),
    ])
    try setClock(to: now + pause)
    if dice.chance(30) { try work(moves: 1) }
    return true
  }

  func grantOrRevoke(for key: Int64) throws {
    let held: [Int] = checker.people[key]?.grants.keys.sorted() ?? []
    if dice.chance(held.isEmpty ? 8 : 50) {
      try ask(.revoke(held.isEmpty ? checker.studio.grants : dice.pick(held)), of: key)
    } else {
      let grant: Person.Grant = dice.pick(weighted: [
        (3, .init(kind: "messages", amount: dice.roll(1...15))),
        (2, .init(kind: "photos", amount: dice.roll(1...3))),
        (4, .init(kind: "calls", amount: dice.roll(1...6))),
        (4, .init(kind: "nutrition", amount: nil)), (1, .init(kind: "attachments", amount: nil)),
      ])
      // Ending with another deadline puts their ranks to the test.
      let others: [Instant] = checker.people[key]?.due.values.filter { $0 > now }.sorted() ?? []
      let end: Instant =
        !others.isEmpty && dice.chance(30) ? dice.pick(others) : now + dice.span(upTo: .days(50))
      try ask(.grant(grant, until: end), of: key)
    }
    try ask(.readPerks, of: dice.chance(50) ? key : dice.pick(activeMembers))
  }

  func changeContact(of key: Int64) throws {
    let devices: [String] = checker.people[key]?.contact.devices ?? []
    if dice.chance(devices.isEmpty ? 45 : 20) {
      let topic: String = dice.pick(["all", "all", "all", "plan-refreshed", "booking-update"])
      let choice: String = dice.pick(["auto", "off", "email", "sms", "sms", "whatsapp", "push"])
      try ask(.prefer(topic: topic, choice: choice), of: key)
    } else if dice.chance(min(devices.count * 60, 90)) {
      try ask(.removeDevice(dice.pick(devices)), of: key)
    } else {
      serial += 1
      try ask(.addDevice("device\(serial)"), of: key)
    }
  }

  /// One or two, and often the Friday or Sunday on which clocks change.
  func someWeekdays() -> [Int] { Set([dice.pick([4, 6, 6]), dice.roll(0...6)]).sorted() }
}
