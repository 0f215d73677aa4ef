import PacerMembers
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

  /// A coach's purge takes along the chats with them. Bookings and prompts stay, without a coach.
  mutating func forget(coach gone: Int64) {
    due[.silence(coach: gone)] = nil
    for (id, booking) in bookings where booking.coach == gone { bookings[id]?.hasCoach = false }
    for number in ratings.prompts.indices where ratings.prompts[number].coach == gone {
      ratings.prompts[number].hasCoach = false
    }
  }
}
