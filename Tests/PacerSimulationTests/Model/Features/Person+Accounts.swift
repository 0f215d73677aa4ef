import PacerTime

extension Person {
  mutating func signIn(isRight: Bool, at now: Instant) -> String {
    if isStranger { return "stranger" }
    if due[.unlock] ?? .earliest > now { return "account_locked" }
    catchUp(to: now, now: now)
    guard !isRight else {
      failures = []
      showLife(at: now)
      return "ok"
    }
    failures.append(now)
    if failures.count(where: { $0 + .minutes(15) > now }) >= 5 {
      failures = []
      due[.unlock] = now + .minutes(15)
      emit("account.locked", at: now)
      tell(Notice(kind: "account-locked"))
    }
    return "invalid_credentials"
  }

  /// Whether their name's email address is nobody's.
  var isStranger: Bool { isDeleted || contact.email == nil }

  mutating func beginDeletion(at now: Instant) {
    purgeAt = now + .days(7)
    due = due.filter { $0.key != .firstPlan && !$0.key.standsApart }
  }

  /// The coach whom a deadline cannot do without.
  func coach(of deadline: Deadline) -> Int64? {
    switch deadline {
    case .bookingExpiry(let id), .bookingReminder(let id): bookings[id]?.coach
    case .silence(let coach): coach
    case .prompt(let number): ratings.prompts[number].coach
    default: nil
    }
  }

  /// A coach's purge takes along the chats, prompts and bookings with them.
  mutating func forget(coach gone: Int64) {
    due = due.filter { coach(of: $0.key) != gone }
    bookings = bookings.filter { $0.value.coach != gone }
    for number in ratings.prompts.indices where ratings.prompts[number].coach == gone {
      ratings.prompts[number].isGone = true
    }
  }
}
