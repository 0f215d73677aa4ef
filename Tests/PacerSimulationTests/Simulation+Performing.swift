import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

@testable import PacerFitness

/// Each request, in the product's terms.
extension Simulation {
  func perform(_ request: Request, by name: String, _ key: MemberKey, in store: Store) throws
    -> String
  {
    let (app, admin): (Fitness, Actor) = (product.app, Self.admin)
    func write<Value>(_ body: (Scope) throws -> Value) throws { _ = try app.write(to: store, body) }
    switch request {
    case .signIn(let isRight):
      let grant = try app.openSession(
        email: name + "@example.com", password: Secret(isRight ? Installation.password : "wrong"),
        on: Device(), in: store)
      sessionTokens[key.rawValue, default: [:]][Int(grant.session.rawValue)] = Secret(
        grant.token)
    case .useSession(let id):
      _ = try app.authenticate(sessionTokens[key.rawValue]?[id] ?? Secret("none"), in: store)
    case .signOut(let id): try write { try $0.sessions.revoke(Key(rawValue: Int64(id)), of: key) }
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
    case .takePhoto(let serial):
      try write { try $0.quotas.use("photos", by: key, idempotencyKey: "\(serial)") }
    case .changeTier(let tier):
      let change = SubscriptionChange(tier: Tier(rawValue: Person.tiers[tier]))
      try write { try $0.subscriptions.change(key, change, by: admin) }
    case .paidThrough(let end):
      let change = SubscriptionChange(paidThrough: .exact(end))
      try write { try $0.subscriptions.change(key, change, by: admin) }
    case .refund: try write { try $0.subscriptions.refund(key, by: admin) }
    case .generateNutrition: try write { try $0.nutrition.generate(for: key) }
    case .travel(let zone):
      var fields = MemberFields()
      fields.zone = zone
      try write { try $0.roster.edit(key, with: fields, by: admin) }
    case .delete: try write { try $0.privacy.requestDeletion(key, by: admin) }
    case .grant(let grant, let end):
      try write {
        try $0.overrides.grant(
          Override.Kind(parsing: grant.kind), amount: grant.amount, to: key, until: end, for: nil,
          reason: nil, by: admin)
      }
    case .revoke(let id):
      try write { try $0.overrides.revoke(Key(rawValue: Int64(id)), of: key, by: admin) }
    case .readPerks:
      return try app.read(key, from: store) { scope, member in
        Person.perks(
          limits: try [Meter.message, .call].map { try scope.quotas.limit(on: $0, for: member) },
          mayAttach: try scope.overrides.attachments(for: member).allowed,
          isNutritionLocked: try scope.nutrition.report(on: member)?.locked == true)
      }
    case .report(let report, let time): try write { try deliver(report, of: key, at: time, in: $0) }
    case .rate(let number, let stars):
      let prompt = Int64(checker.promptKeys[key.rawValue]?[number] ?? 0)
      try write { try $0.ratings.submit(stars, to: Key(rawValue: prompt), by: key) }
    case .setReminder(let habit, let reminder):
      try write {
        try $0.reminders.set(
          reminder.map { try ReminderSchedule(parsing: $0.description) },
          for: Habit(parsing: habit.description), of: $0.settled(key))
      }
    case .setHours(let hours):
      var dates = DateEdits()
      if let day = hours.dayOff {
        dates.addedTimeOff = [try DatedHours(parsing: CivilDate(dayNumber: day).description)]
      }
      try write {
        try $0.slots.setAvailability(
          of: key, hours: WeeklyHours(parsing: hours.description), slotMinutes: hours.slotMinutes,
          capacity: hours.capacity, dates: dates, by: admin)
      }
    case .book(let coach, let slot):
      try write { scope in
        let found: SlotKey? = try scope.db.value(
          """
          SELECT key FROM pacer_slots WHERE member = \(coach)
            AND starts_at = \(slot.lowerBound) AND ends_at = \(slot.upperBound)
          """)
        return try scope.bookings.book(found ?? Key(rawValue: 0), for: key)
      }
    case .mark(let id, let state):
      try write {
        try $0.bookings.mark(
          Key(rawValue: Int64(id)), as: Booking.State(parsing: state.rawValue), on: nil, by: admin)
      }
    case .prefer(let topic, let choice):
      try write {
        try $0.preferences.set(Preference(parsing: choice), for: Topic(parsing: topic), of: key)
      }
    case .addDevice(let token):
      try write { try $0.pushTokens.add(PushToken(rawValue: token), for: key) }
    case .removeDevice(let token):
      try write { try $0.pushTokens.remove(PushToken(rawValue: token), of: key) }
    }
    return "ok"
  }

  private func deliver(_ report: Report, of key: MemberKey, at time: Instant, in scope: Scope)
    throws
  {
    switch report {
    case .usage(let calls, let amount, let id):
      try scope.quotas.record(
        amount, of: calls ? .call : .message, by: key, at: time, idempotencyKey: id)
    case .photos(let amount, let id):
      try scope.quotas.record(amount, of: "photos", by: key, at: time, idempotencyKey: id)
    case .chat(let coach): try scope.ratings.noteChat(of: key, with: Key(rawValue: coach), at: time)
    case .call(let coach, let id):
      try scope.ratings.completeCall(id, of: key, with: Key(rawValue: coach), at: time)
    case .workout(let id): _ = try scope.habits.logWorkout(by: key, at: time, id: id)
    case .meal(let calories, let id):
      try scope.habits.log(
        Meal { $0 == .calories ? "\(calories)" : nil }, by: key, at: time, id: id)
    case .seen: try scope.members.noteActivity(of: scope.settled(key), at: time)
    }
  }
}
