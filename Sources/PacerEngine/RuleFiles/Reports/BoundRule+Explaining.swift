import PacerStore
import PacerSystem
import PacerTime

extension BoundRule {
  private static let mostRowsOfSubject: Int = 10_000

  func coming(for id: String) throws -> [ComingDeadline] {
    guard let member = table.member else { return [] }
    let keys: [SQLValue] = try db.all(
      """
      SELECT \(table.key) FROM \(table.from)
      WHERE \(member) IN (\(id), \(Int64(id).map(SQLValue.integer) ?? .text(id)))
        AND \(table.isCandidate) LIMIT \(Self.mostRowsOfSubject)
      """)
    return try keys.flatMap { key -> [ComingDeadline] in
      guard let row = try self.row(key, isJudged: true), row.memberID == id else { return [] }
      let known: [RowDeadline] = try deadlines.known(of: key, value: row.value)
      guard !known.contains(where: \.isAside) else { return [] }
      let words: String = "For \(table.name(of: key)), it \(rule.whatInWords): \(rule.whenInWords)."
      return try (known.compactMap { self.row(row, beforeRollingPast: $0) } + [row]).compactMap {
        guard case .due(let turn) = try outlook(of: $0, known: known, on: occasion(for: key)) else {
          return nil
        }
        return ComingDeadline(dueAt: turn.dueAt, job: rule.job, explanation: words)
      }
    }
  }

  func explain(_ typed: String, limit: Int, to verdict: inout RowExplanation.RuleVerdict) throws {
    let readings: [SQLValue] = Self.readings(of: typed)
    let stored: [SQLValue] = try readings.compactMap {
      try db.value("SELECT \(table.key) FROM \(table.from) WHERE \(table.key) = \($0)")
    }
    let key: SQLValue =
      try stored.first ?? readings.first { try !deadlines.known(of: $0, value: nil).isEmpty }
      ?? .text(typed)
    let row: RuleRow? = try self.row(key, isJudged: true)
    let known: [RowDeadline] = try deadlines.known(of: key, value: row?.value, latest: limit)
    let history: [RowExplanation.PastDeadline] = known.compactMap(past)
    (verdict.history, verdict.member) = (history.sorted { $0.at < $1.at }, row?.memberID)
    verdict.value = rule.timing.column == nil ? .null : row?.written.json ?? .null
    let asked: RuleRow? = row.map(unjudged).map { row in
      known.compactMap { self.row(row, beforeRollingPast: $0) }.first ?? row
    }
    let outlook: Outlook = try outlook(of: asked, known: known, on: occasion(for: key))
    (verdict.state, verdict.text) = words(for: outlook, in: row?.zone ?? .utc)
    if case .unmet = outlook, known.contains(where: { $0.value == row?.value && $0.isSpent }) {
      (verdict.state, verdict.text) = words(for: .over, in: .utc)
    }
    if case .over = outlook,
      known.contains(where: { $0.value == row?.value && $0.outcome == .unmet })
    {
      verdict.state = .conditionFalse
      verdict.text = "Nothing will fire: the condition was false at the deadline."
    }
    guard case .due(let turn) = outlook else { return }
    verdict.dueAt = turn.dueAt
    if let aside = known.first(where: \.isAside), try !changes.contains(key) {
      verdict.state = .setAside
      verdict.text =
        "It is set aside until it changes, or 'pacer run \(rule.job)': "
        + (try deadlines.reason(forSettingAside: aside) ?? "")
    } else if row?.meetsCondition == false {
      verdict.state = .conditionFalse
      verdict.text = "The condition is false now, and is checked again at \(turn.dueAt)."
    }
  }

  private func words(for outlook: Outlook, in zone: Zone) -> (RowExplanation.State, String) {
    func both(_ time: Instant) -> String {
      zone == .utc ? "\(time)" : "\(time) (\(zone.describe(time)))"
    }
    let column: String = rule.timing.column ?? ""
    return switch outlook {
    case .due(let turn):
      (.waiting, "\(turn.dueAt <= now ? "Due since" : "Due at") \(both(turn.dueAt)).")
    case .gone where table.isEvents: (.gone, "Nothing will fire: it is no event that this is on.")
    case .gone: (.gone, "Nothing will fire: there is no such row.")
    case .over where table.isEvents: (.done, "Nothing more will fire.")
    case .noDate: (.noDate, "Nothing will fire: there is no date in \(column).")
    case .unmet: (.conditionFalse, "Nothing will fire: the condition is false.")
    case .purged: (.memberPurged, "Nothing will fire: its member was purged.")
    case .over: (.done, "Nothing more will fire until \(column) has a new value.")
    case .unreadable(let reason): (.setAside, "It cannot be read: \(reason)")
    case .tooOld(let time) where rule.backfills || time >= state.beganAt:
      (.beforeRule, "Nothing will fire: \(both(time)) is before the rule took this column or key.")
    case .tooOld(let time):
      (
        .beforeRule,
        "Nothing will fire: \(both(time)) is before the rule began, at \(state.beganAt). "
          + "Backfill=yes would fire it."
      )
    }
  }

  private func past(_ deadline: RowDeadline) -> RowExplanation.PastDeadline? {
    guard let outcome = deadline.outcome, let dueAt = deadline.settledFor,
      let at = deadline.settledAt
    else { return nil }
    let words: String =
      switch outcome {
      case .fired: "Fired at \(at)."
      case .unmet: "Not fired, since the condition was false."
      case .missed: "Skipped, since it was \((at - dueAt).rounded) late."
      }
    let earlier: Int = deadline.firings - (outcome == .fired ? 1 : 0)
    return .init(
      dueAt: dueAt, at: at, outcome: outcome.rawValue, firings: deadline.firings,
      text: words + (earlier > 0 ? " It had fired \(earlier.counting("time")) before." : ""))
  }

  /// The keys that an admin may mean. ORMs keep a UUID without its dashes, or as bytes.
  private static func readings(of typed: String) -> [SQLValue] {
    let bare: String = typed.replacing("-", with: "").lowercased()
    let bytes = [UInt8](hex: bare)
    let readings: [SQLValue?] = [
      Int64(typed).map(SQLValue.integer), .text(typed), Double(typed).map(SQLValue.real),
      bytes == nil ? nil : .text(bare), bytes.map(SQLValue.blob),
    ]
    return readings.compactMap { $0 }
  }
}

extension RowDeadline {
  fileprivate var isSpent: Bool { rhythm == nil && firings > 0 }
}
