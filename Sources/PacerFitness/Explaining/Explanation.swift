import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// What has happened to a member and why, and what will happen next. It reads the same events and
/// deadlines that the jobs write, so it cannot disagree with them.
package struct Explanation {
  private let scope: Scope
  private let member: Member
  private let words: EventWords

  package init(of member: Member, in scope: Scope) {
    self.scope = scope
    self.member = member
    words = EventWords(zone: member.zone)
  }

  /// `limit` applies to the history and to the messages.
  package func report(limit: Int) throws -> JSON {
    let messages: [JSON] = try messages(limit: limit)
    let listed: [JSON] = messages.map { $0["id"] }
    return [
      "member": try scope.members.profile(of: member), "now": scope.now,
      "summary": try summary(),
      "history": try history(limit: limit).filter { !listed.contains($0["data"]["message"]) },
      "messages": messages, "upcoming": try upcoming(),
    ]
  }

  private func summary() throws -> [String] {
    let period: QuotaPeriod = try scope.quotas.period(of: member.key)
    let used: [String] = try Usage.allCases.map { usage in
      let count: Int = period.used(usage)
      return try scope.quotas.limit(on: usage, for: member)
        .map { "\(count) of \($0.counting(usage.rawValue))" }
        ?? "\(count.counting(usage.rawValue)) (no limit)"
    }
    let anchor: String =
      period.anchor == .utc ? "00:00 UTC on the 1st" : "local midnight on day \(period.anchorDay)"
    var lines: [String] = [
      "Has used \(used.joined(separator: " and ")). The quota resets at "
        + "\(words.bothTimes(period.endsAt)); its anchor is \(anchor)."
    ]
    for method in SignInMethod.allCases {
      guard let lock = try scope.accounts.lock(on: Claimant(member.key), for: method) else {
        continue
      }
      lines.append(
        "Is locked out of signing in by \(method.rawValue) until \(words.bothTimes(lock.endsAt)).")
    }
    if member.status == .inactive { lines.append("Is inactive until a guardian consents.") }
    if member.status == .deleted { lines.append("Was deleted, and is waiting for the purge.") }
    return try lines
      + scope.db.setAside.list(member: member.key, limit: 10).map {
        "\($0["job"].plainText) set a deadline aside: \($0["reason"].plainText)"
      }
  }

  /// Events and changes by hand, oldest first.
  private func history(limit: Int) throws -> [JSON] {
    let events: [(Instant, JSON)] = try scope.db.events.latest(of: member.key, limit: limit).map {
      let (due, at): (Instant, Instant) = (try time($0["due_at"]), try time($0["at"]))
      let lateness: String = at - due < .minutes(2) ? "" : " Settled \((at - due).rounded) late."
      let text: String = words.sentence(for: $0) + lateness
      return (due, ["type": $0["type"], "text": text, "data": $0["data"]])
    }
    let edits: [(Instant, JSON)] = try scope.db.audit.page(member: member.key, limit: limit)
      .reversed().map {
        let text: String = "Audit log: \($0["action"].plainText), by \($0["actor"].plainText)."
        let data: JSON = ["before": $0["before"], "after": $0["after"]]
        return (try time($0["at"]), ["type": "audit", "text": text, "data": data])
      }
    return (edits + events).sorted { $0.0 < $1.0 }.suffix(limit).map {
      (["at": $0, "local": words.localTime($0)] as JSON).merging($1)
    }
  }

  private func messages(limit: Int) throws -> [JSON] {
    try scope.db.outbox.page(matching: MessageFilter(member: member.key), limit: limit).reversed()
      .map { message in
        let local: String = words.localTime(try time(message["created_at"]))
        return message.merging(["local": local, "text": try fate(of: message)])
      }
  }

  private func fate(of message: JSON) throws -> String {
    let reason: String = message["result"].string.map { ": \($0)" } ?? ""
    let tries: Int = message["attempts"].int ?? 0
    switch try MessageState(parsing: message["state"].plainText) {
    case .sent:
      let (queued, sent): (Instant, Instant) =
        (try time(message["created_at"]), try time(message["finished_at"]))
      let wait: String =
        sent - queued < .minutes(2) ? "" : ", after waiting \((sent - queued).rounded)"
      return "Sent at \(words.localTime(sent))\(wait)\(tries > 1 ? ", on attempt \(tries)" : "")."
    case .waiting:
      guard message["next_attempt_at"] != .null else { return "Waiting\(reason)." }
      let next: Instant = try time(message["next_attempt_at"])
      return (next > scope.now ? "Waiting until \(words.localTime(next))" : "Due to be sent")
        + "\(reason)."
    case .sending: return "Being sent."
    case .dropped: return "Dropped\(reason)."
    case .dead: return "Not delivered\(reason)."
    }
  }

  private func upcoming() throws -> [JSON] {
    let paused: Set<JobName> = try scope.db.jobStates.paused()
    return try Fitness.rulebook.deadlines(of: member.key, in: scope.db).map {
      [
        "due_at": $0.dueAt, "local": words.localTime($0.dueAt), "job": $0.job,
        "rule": $0.explanation, "paused": paused.contains($0.job),
      ]
    }
  }

  private func time(_ value: JSON) throws -> Instant { try Instant(parsing: value.plainText) }
}
