import PacerDelivery
import PacerEngine
import PacerSystem
import PacerTime

/// What has happened to a member and why, and what will happen next. It is read from the same
/// events and deadlines that the jobs write, so it cannot disagree with them.
package struct Explanation: Record {
  /// An event, or a change by hand.
  package struct HistoryEntry: Record {
    package let at: Instant
    package let local: String
    let type: String
    package let text: String
    let data: JSON
  }

  package struct ExplainedMessage: Record {
    @Inline package var message: MessageSummary
    package let local: String
    package let text: String
  }

  package struct UpcomingDeadline: Record {
    package let dueAt: Instant
    package let local: String
    package let job: JobName
    package let rule: String
    package let paused: Bool
  }

  package let member: MemberProfile
  let now: Instant
  package let summary: [String]
  package let history: [HistoryEntry]
  package let messages: [ExplainedMessage]
  package let upcoming: [UpcomingDeadline]

  /// `limit` applies to the history, to the messages and to each rule file's deadlines.
  package init(of member: SettledMember, limit: Int, rules catalog: JobCatalog, in scope: Scope)
    throws
  {
    let explainer = Explainer(
      scope: scope, member: member, words: EventWords(of: scope.app.features, in: member.zone))
    self.member = try scope.members.profile(of: member)
    now = scope.now
    summary = try explainer.summary()
    messages = try explainer.messages(limit: limit)
    // A message that is listed needs no event of its sending as well.
    let listed: [JSON] = messages.map(\.message.id.json)
    history = try explainer.history(limit: limit).filter { !listed.contains($0.data["message"]) }
    upcoming = try explainer.upcoming(
      with: catalog.deadlines(ofSubject: member.id.rawValue, limit: limit, in: scope.db))
  }
}

private struct Explainer: Operations {
  let scope: Scope
  let member: SettledMember
  let words: EventWords

  /// A shorter delay is not worth a word.
  private static let late: Span = .minutes(2)

  func summary() throws -> [String] {
    var lines: [String] = try scope.app.features.all.flatMap {
      try $0.summary(member, words, scope)
    }
    if member.status == .inactive { lines.append("Is inactive until a guardian consents.") }
    if member.status == .suspended {
      let reason: String? = try db.value(
        """
        SELECT json_extract(after, '$.reason') FROM pacer_audit
        WHERE member = \(member.key) AND action = 'member.suspend' ORDER BY id DESC LIMIT 1
        """)
      lines.append("Is suspended\(reason.map { " (\($0.printable))" } ?? "").")
    }
    if member.status == .deleted { lines.append("Was deleted, and is waiting for the purge.") }
    return try lines
      + db.setAside.list(subject: member.key, limit: 10).map {
        "\($0.job) set a deadline aside: \($0.reason)"
      }
  }

  /// Oldest first.
  func history(limit: Int) throws -> [Explanation.HistoryEntry] {
    func entry(at time: Instant, _ type: String, _ text: String, _ data: JSON)
      -> Explanation.HistoryEntry
    {
      .init(at: time, local: words.localTime(time), type: type, text: text, data: data)
    }
    let events: [Explanation.HistoryEntry] = try db.events.latest(of: member.key, limit: limit).map
    {
      let delay: Span = $0.at - $0.dueAt
      let lateness: String = delay < Self.late ? "" : " Settled \(delay.rounded) late."
      return entry(at: $0.dueAt, $0.type.rawValue, words.sentence(for: $0) + lateness, $0.data)
    }
    let edits: [Explanation.HistoryEntry] = try db.audit.page(subject: member.key, limit: limit)
      .reversed().map {
        entry(
          at: $0.at, "audit", "Audit log: \($0.action), by \($0.actor).",
          ["before": $0.before, "after": $0.after])
      }
    return (edits + events).sorted { $0.at < $1.at }.suffix(limit)
  }

  func messages(limit: Int) throws -> [Explanation.ExplainedMessage] {
    try db.outbox.page(matching: MessageFilter(subject: member.key), limit: limit).reversed()
      .map { .init(message: $0, local: words.localTime($0.createdAt), text: fate(of: $0)) }
  }

  func upcoming(with others: [ComingDeadline]) throws -> [Explanation.UpcomingDeadline] {
    let paused: Pauses = try db.jobStates.pauses()
    let all: [ComingDeadline] = try scope.app.rulebook.deadlines(of: member.key, in: db) + others
    return all.sorted { $0.dueAt < $1.dueAt }.map {
      .init(
        dueAt: $0.dueAt, local: words.localTime($0.dueAt), job: $0.job, rule: $0.explanation,
        paused: paused.contains($0.job))
    }
  }

  private func fate(of message: MessageSummary) -> String {
    let reason: String = message.result.map { ": \($0)" } ?? ""
    switch message.state.value {
    case .sent:
      let sent: Instant = message.finishedAt ?? message.createdAt
      let delay: Span = sent - message.createdAt
      let wait: String = delay < Self.late ? "" : ", after waiting \(delay.rounded)"
      let attempt: String = message.attempts > 1 ? ", on attempt \(message.attempts)" : ""
      return "Sent at \(words.localTime(sent))\(wait)\(attempt)."
    case .waiting:
      guard let next = message.nextAttemptAt else { return "Waiting\(reason)." }
      return (next > now ? "Waiting until \(words.localTime(next))" : "Due to be sent")
        + "\(reason)."
    case .sending: return "Being sent."
    case .dropped: return "Dropped\(reason)."
    case .dead: return "Not delivered\(reason)."
    case nil: return "In the unknown state \(message.state.description.quoted)."
    }
  }
}
