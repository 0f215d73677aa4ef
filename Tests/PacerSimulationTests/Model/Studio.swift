import PacerMembers
import PacerTime

/// Everyone in the model, and what passes between a member and a coach.
struct Studio {
  var people: [Int64: Person] = [:]
  /// How many there have been, which is the id of the newest.
  private(set) var sessions: Int = 0
  private(set) var grants: Int = 0
  private(set) var bookings: Int = 0

  var coaches: [Int64] { people.filter(\.value.isCoach).keys.sorted() }

  /// With a coach's diary showing the bookings as they now stand.
  func person(_ key: Int64) -> Person? {
    guard var person = people[key] else { return nil }
    guard person.diary != nil else { return person }
    let assumed: [Range<Instant>] = people.values.flatMap(\.bookings.values)
      .filter { $0.coach == key && $0.state == .completed && $0.completedByItself }.map(\.slot)
    person.diary?.booked =
      assumed.sorted { $0.lowerBound < $1.lowerBound } + calls(with: key).map(\.booking.slot)
    return person
  }

  /// Those that hold a place, oldest first.
  func calls(with coach: Int64) -> [(id: Int, member: Int64, booking: Person.Booking)] {
    people.flatMap { member, person in
      person.bookings.compactMap { id, booking in
        booking.coach == coach && booking.isLive ? (id, member, booking) : nil
      }
    }.sorted { $0.id < $1.id }
  }

  /// Returns `ok`, the code of a refusal, or what was asked for.
  mutating func answer(_ request: Request, of key: Int64, at now: Instant) -> String {
    let before: Studio = self
    do {
      guard var person = person(key) else { throw Refused("member_not_found") }
      let answer: String = try apply(request, to: &person, at: now)
      people[key] = person
      if case .delete = request { delete(key, at: now) }
      if case .mark(let id, _) = request, before.people[key]?.bookings[id]?.isLive == true {
        release(person.bookings[id], at: now)
      }
      return answer
    } catch {
      self = before
      if let refusal = error as? Refused { people[key]?.note(refusal, at: now) }
      return (error as? Refused)?.code ?? "\(error)"
    }
  }

  private mutating func apply(_ request: Request, to person: inout Person, at now: Instant) throws
    -> String
  {
    if request.settlesMember { person.catchUp(to: now, now: now) }
    switch request {
    case .signIn(let isRight):
      let answer: String = person.signIn(isRight: isRight, at: now)
      guard answer == "ok" else { return answer }
      sessions += 1
      person.openSession(sessions, at: now)
    case .useSession(let id): try person.useSession(id, at: now)
    case .signOut(let id): try person.signOut(id, at: now)
    case .use(let calls, let count, let key):
      return String((0..<count).count { person.use(call: calls, key: "\(key)/\($0)", at: now) })
    case .takePhoto(let key): try person.takePhoto(key: "\(key)", at: now)
    case .changeTier(let tier): person.change(to: tier, at: now)
    case .paidThrough(let end): try person.pay(through: end, at: now)
    case .refund: try person.refund(at: now)
    case .generateNutrition: person.generateNutrition(at: now)
    case .travel(let zone): person.travel(to: zone, at: now)
    case .delete: person.beginDeletion(at: now)
    case .grant(let grant, let end):
      grants += 1
      person.grant(grant, as: grants, until: end, at: now)
    case .revoke(let id): try person.revoke(id, at: now)
    case .readPerks: return person.perks(at: now)
    case .report(let report, let time): person.take(report, at: time, asOf: now, now: now)
    case .rate(let prompt, let stars): try person.rate(prompt, stars: stars, at: now)
    case .setReminder(let habit, let reminder): person.set(reminder, for: habit, after: now)
    case .setHours(let hours): person.set(hours, at: now)
    case .book(let coach, let slot):
      guard let host = self.person(coach) else { throw Refused("slot_not_offered") }
      try host.requireFree(slot, at: now)
      bookings += 1
      try person.book(slot, with: coach, as: bookings, at: now)
    case .mark(let id, let state): try person.mark(booking: id, as: state, at: now)
    case .prefer(let topic, let choice): person.contact.choices[topic] = choice
    case .addDevice(let token): person.contact.devices.append(token)
    case .removeDevice(let token): person.contact.devices.removeAll { $0 == token }
    }
    return "ok"
  }

  /// Deleting either side cancels the calls ahead.
  private mutating func delete(_ key: Int64, at now: Instant) {
    let open: [(id: Int, member: Int64, booking: Person.Booking)] = people.flatMap {
      member, person in
      person.bookings.filter { $1.isLive && [member, $1.coach].contains(key) }
        .map { ($0, member, $1) }
    }
    for (id, member, booking) in open where booking.coach == key {
      people[member]?.bookings[id]?.coachLeftAt = now
    }
    for (id, member, booking) in open.sorted(by: { $0.id < $1.id }) {
      people[member]?.catchUp(to: now, now: now)
      guard booking.start > now, people[member]?.bookings[id]?.isLive == true else { continue }
      people[member]?.move(booking: id, to: .cancelled, at: now)
      release(people[member]?.bookings[id], at: now)
    }
    people[key]?.emit("account.deleted", at: now)
  }

  mutating func releaseTrimmed(of key: Int64, at now: Instant) {
    for id in people[key]?.trimmed ?? [] { release(people[key]?.bookings[id], at: now) }
    people[key]?.trimmed = []
  }

  /// A slot that stayed only for its booking may have kept new ones from being offered.
  private mutating func release(_ booking: Person.Booking?, at now: Instant) {
    guard let booking, !booking.isLive, booking.start > now, var coach = person(booking.coach),
      coach.diary?.closed.contains(booking.slot) == true
    else { return }
    coach.layOutSlots(at: now)
    people[booking.coach] = coach
  }
}
