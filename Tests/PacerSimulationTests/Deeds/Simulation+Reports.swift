import PacerMembers
import PacerTime

/// What the app tells of: usage, chats and calls, workouts and meals.
extension Simulation {
  /// By the inbox or by a request. Some come twice, and perhaps once each way.
  func report(_ report: Report, of key: Int64, at time: Instant) throws {
    for _ in 0..<(dice.chance(8) ? 2 : 1) {
      try dice.chance(60)
        ? post(report, of: key, at: time) : ask(.report(report, at: time), of: key)
    }
  }

  func reportUsage(of key: Int64) throws {
    let calls: Bool = dice.chance(30)
    let usage: Report = .usage(calls: calls, amount: dice.roll(1...(calls ? 2 : 12)), id: newID())
    try report(dice.chance(30) ? .seen : usage, of: key, at: lately())
  }

  /// A few at once, or a report of some from a phone that was offline.
  func takePhotos(as key: Int64) throws {
    guard dice.chance(60) else {
      return try report(.photos(amount: dice.roll(1...5), id: newID()), of: key, at: lately())
    }
    for _ in 0..<dice.roll(1...6) {
      if dice.chance(85) { serial += 1 }
      try ask(.takePhoto(key: serial), of: key)
    }
  }

  /// Messages with gaps on either side of the silence that ends a chat, or else a call.
  func chat(as key: Int64) throws {
    let coaches: [Int64] = checker.studio.coaches.filter { $0 != key }
    guard !coaches.isEmpty else { return }
    let coach: Int64 = dice.pick(coaches)
    if dice.chance(30) {
      try report(.call(coach: coach, id: newID()), of: key, at: lately())
    } else {
      for _ in 0..<dice.roll(1...3) {
        try report(.chat(coach: coach), of: key, at: dice.chance(25) ? lately() : now)
        guard try pauseAroundHalfAnHour(), checker.people[coach] != nil else { return }
      }
    }
    if dice.chance(60) { try rate() }
  }

  /// Anyone's latest prompt, whether or not it is still open.
  func rate() throws {
    let asked: [Int64] = activeMembers.filter { checker.promptKeys[$0] != nil }
    guard !asked.isEmpty else { return }
    let open: [Int64] = asked.filter { checker.people[$0]?.due[.prompt(lastPrompt(of: $0))] != nil }
    let key: Int64 = dice.pick(open.isEmpty ? asked : open)
    let request: Request = .rate(prompt: lastPrompt(of: key), stars: dice.roll(1...5))
    try ask(request, of: key)
    if dice.chance(50) { try ask(request, of: key) }
  }

  /// One entry, or a phone that was offline and sends its days in any order.
  func logHabit(as key: Int64) throws {
    let isMeal: Bool = dice.chance(50)
    var times: [Instant] = [dice.chance(60) ? now : lately()]
    if dice.chance(30) { times = (0..<dice.roll(2...8)).map { now - .days($0) } }
    while !times.isEmpty {
      let time: Instant = times.remove(at: dice.roll(0...times.count - 1))
      let entry: Report =
        isMeal ? .meal(calories: dice.roll(100...900), id: newID()) : .workout(id: newID())
      try report(entry, of: key, at: time)
    }
  }

  /// Some times are in the hours that the clocks skip or repeat.
  func setReminder(of key: Int64) throws {
    let minutes: [Int] = (0..<dice.roll(1...2)).map { _ in dice.pick([0, 30, 150, 780, 1410]) }
    let reminder = Person.Reminder(
      minutes: Set(minutes).sorted(), weekdays: someWeekdays())
    // Each one costs steps for the rest of the year, so few are left on.
    for other in activeMembers {
      for habit in checker.people[other]?.reminders.keys.sorted() ?? [] where dice.chance(50) {
        try ask(.setReminder(habit, nil), of: other)
      }
    }
    try ask(.setReminder(dice.pick(Person.Habit.allCases), reminder), of: key)
  }

  private func lately() -> Instant {
    let longest: Span = dice.pick(weighted: [(3, .hours(1)), (5, .days(3)), (1, .days(70))])
    return now - dice.span(upTo: longest)
  }

  private func lastPrompt(of key: Int64) -> Int { (checker.promptKeys[key]?.count ?? 0) - 1 }

  private func newID() -> String {
    serial += 1
    return "r\(serial)"
  }
}
