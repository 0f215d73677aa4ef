import PacerTime

/// What a member, their billing or an admin asks for.
enum Request {
  case signIn(isRight: Bool)
  /// A burst, whose idempotency keys are made from `key`.
  case use(calls: Bool, count: Int, key: Int)
  case changeTier(Int)
  case paidThrough(Instant)
  case refund
  case generateNutrition
  case travel(Zone)
  case delete

  static let names: [String] = [
    "signIn", "use", "changeTier", "paidThrough", "refund", "generateNutrition", "travel", "delete",
  ]

  var words: (name: String, detail: String) {
    switch self {
    case .signIn(let isRight): ("signIn", isRight ? "right" : "wrong")
    case .use(let calls, let count, let key):
      ("use", "\(count) \(calls ? "calls" : "messages"), key \(key)")
    case .changeTier(let tier): ("changeTier", Person.tiers[tier])
    case .paidThrough(let end): ("paidThrough", end.description)
    case .refund: ("refund", "")
    case .generateNutrition: ("generateNutrition", "")
    case .travel(let zone): ("travel", zone.name)
    case .delete: ("delete", "")
    }
  }
}

extension Person {
  /// Returns `ok`, the code of a refusal, or how many uses are granted.
  mutating func answer(_ request: Request, at now: Instant) -> String {
    if case .signIn = request {
      if isDeleted { return "stranger" }
      if due[.unlock] ?? .earliest > now { return "account_locked" }
    }
    let before: Person = self
    catchUp(to: now)
    switch request {
    case .signIn(let isRight): return signIn(isRight: isRight, at: now)
    case .use(let calls, let count, let key):
      return String((0..<count).count { use(call: calls, key: "\(key)/\($0)", at: now) })
    case .paidThrough where tier == 0, .refund where tier == 0:
      self = before
      return "not_subscribed"
    case .paidThrough(let end):
      due[.lapse] = max(now, end + .days(3))
      catchUp(to: now)
    case .refund:
      move(to: 0, at: now)
      catchUp(to: now)
    case .changeTier(let wanted):
      change(to: wanted, at: now)
      catchUp(to: now)
    case .generateNutrition:
      hasNutrition = true
      startWindow(at: now)
      emit("nutrition.generated", at: now)
      showLife(at: now)
    case .travel(let new):
      if new != zone, due[.refresh] != nil, let refreshDay {
        due[.refresh] = max(now, Almanac.start(ofDay: refreshDay, in: new))
      }
      zone = new
    case .delete:
      purgeAt = now + .days(7)
      due[.firstPlan] = nil
      emit("account.deleted", at: now)
    }
    return "ok"
  }

  private mutating func signIn(isRight: Bool, at now: Instant) -> String {
    guard !isRight else {
      failures = []
      showLife(at: now)
      return "ok"
    }
    failures.append(now)
    if failures.count(where: { $0 + .minutes(15) > now }) >= 5 {
      failures = []
      due[.unlock] = now + .minutes(15)
      emit("account.locked", at: now, telling: "account-locked")
    }
    return "invalid_credentials"
  }

  private mutating func use(call: Bool, key: String, at now: Instant) -> Bool {
    if receipts.contains(key) { return true }
    let limit: Int = (call ? [1, 2, 4] : [20, 200, 1 << 40])[tier]
    guard (call ? calls : messages) < limit else { return false }
    receipts.insert(key)
    if call { calls += 1 } else { messages += 1 }
    showLife(at: now)
    if !call, !isWarned, messages * 5 >= limit * 4 {
      isWarned = true
      emit("quota.warning", at: now, telling: "message-quota-warning")
    }
    return true
  }

  private mutating func change(to wanted: Int, at now: Instant) {
    if wanted > tier { return move(to: wanted, at: now) }
    if wanted < tier, wanted != nextTier {
      nextTier = wanted
      emit("subscription.downgrade_scheduled", at: now, telling: "subscription-ending")
    } else if wanted == tier, nextTier != nil {
      nextTier = nil
      emit("subscription.resumed", at: now, telling: "subscription-changed")
    }
  }

  private mutating func showLife(at now: Instant) {
    guard now > lastActive else { return }
    lastActive = now
    guard let refreshDay, due[.refresh] == nil else { return }
    scheduleRefresh(from: refreshDay, after: now)
    emit("plan.resumed", at: now)
  }
}
