import PacerStore
import PacerSystem
import PacerTime

/// How a rule reads its table as it is now, for an admin who is about to load it.
package struct RuleSurvey: Record {
  package struct Sample: Record {
    package let row: String
    package let value: JSON
    /// As an instant, or a date.
    package let readAs: String?
    package let dueAt: Instant?
    package let note: String
  }

  package let job: JobName
  package let when: String
  package let does: String
  /// The rows that have a deadline, and those of them whose time has come.
  package private(set) var armed: Int = 0
  package private(set) var dueNow: Int = 0
  /// How many would fire now with `Backfill=yes`.
  package private(set) var backfill: Int = 0
  package private(set) var unreadable: Int = 0
  package private(set) var samples: [Sample] = []
  package private(set) var warnings: [String] = []

  private static let mostSamples: Int = 6

  /// Throws, naming the line, if the store lacks something that the rule needs. It reads the whole
  /// table, a little at a time.
  package init(of rule: RowRule, in catalog: JobCatalog, on store: Store, at now: Instant) throws {
    (job, when, does) = (rule.job, rule.whenInWords, rule.whatInWords)
    var forms: Set<String> = []
    var (firstStranger, latestEvent): (String?, SQLValue?) = (nil, nil)
    var strangerCount: Int = 0
    try catalog.eachKey(of: rule, on: store, at: now, phases: [.rows]) { key, bound in
      guard let row = try bound.row(key, isJudged: true) else { return }
      let known: [RowDeadline] = try bound.deadlines.known(of: key, value: row.value)
      let outlook: Outlook = try bound.outlook(of: row, known: known, on: bound.look)
      try count(row, known, outlook, bound)
      latestEvent = bound.table.isEvents ? key : nil
      if case .due = outlook, let id = row.stranger {
        firstStranger = firstStranger ?? id
        strangerCount += 1
      }
      // One of each form that the column has, and of each thing that can come of it.
      let note: String = outlook.inBrief
      guard samples.count < Self.mostSamples, forms.insert(row.form + note).inserted else { return }
      samples.append(Sample(of: row, outlook, note: note, bound))
    }
    var found: [Failure] = []
    if unreadable > 0 {
      found.append(.input("\(unreadable.counting("row")) cannot be read, and would be set aside"))
    }
    if let id = firstStranger {
      found.append(
        .input(
          "Member: no member has the id in \(strangerCount.counting("row")), such as \(id.quoted)"))
    }
    found += try store.read { db in
      try BoundRule(rule, host: catalog.services.ruleHost, in: db).warnings(
        latestEvent: latestEvent)
    }
    warnings = found.map(\.description)
  }

  private mutating func count(
    _ row: RuleRow, _ known: [RowDeadline], _ outlook: Outlook, _ bound: BoundRule
  ) throws {
    if case .unreadable = outlook { unreadable += 1 }
    if case .due = outlook { armed += 1 }
    if bound.firesNow(row, outlook) {
      (dueNow, backfill) = (dueNow + 1, backfill + 1)
    } else if bound.rule.timing.column != nil, !bound.rule.backfills {
      let eager = BoundRule(
        bound.rule, on: bound.table, state: bound.state, host: bound.host, in: bound.db)
      (eager.now, eager.state.beganAt) = (bound.now, .earliest)
      if try eager.firesNow(row, eager.outlook(of: row, known: known, on: bound.look)) {
        backfill += 1
      }
    }
  }
}

extension RuleSurvey.Sample {
  fileprivate init(of row: RuleRow, _ outlook: Outlook, note: String, _ bound: BoundRule) {
    let isScheduled: Bool = bound.rule.timing.column == nil
    self.row = bound.table.name(of: row.key)
    value = isScheduled ? .null : row.written.json
    readAs =
      switch isScheduled ? nil : row.time {
      case .instant(let instant): instant.description
      case .date(let date): "\(date) in \(row.zone)"
      case nil: nil
      }
    dueAt =
      switch outlook {
      case .due(let turn): turn.dueAt
      case .tooOld(let time): time
      default: nil
      }
    self.note = if case .unreadable(let reason) = outlook { reason } else { note }
  }
}

extension BoundRule {
  fileprivate func firesNow(_ row: RuleRow, _ outlook: Outlook) -> Bool {
    guard case .due(let first) = outlook, first.dueAt <= now, let time = row.time else {
      return false
    }
    let turn: Turn = Turns(rule.timing, from: time, in: row.zone)
      .toSettle(from: first, at: now, under: rule.policy)
    return !rule.policy.skips(turn.dueAt, at: now)
  }

  fileprivate func warnings(latestEvent: SQLValue?) throws -> [Failure] {
    var warnings: [Failure] = []
    let keyless: Int = try db.count("SELECT count(*) FROM \(table.from) WHERE \(table.key) IS NULL")
    if keyless > 0 {
      warnings.append(.input("\(keyless.counting("row")) with a NULL key would never fire"))
    }
    if let latestEvent, let message = rule.message {
      let row: JSON = try table.json(of: latestEvent, in: db)
      do {
        try rule.blaming("Message") {
          try message.requireValues(among: table.values(in: row).fields.map(\.name))
        }
      } catch let failure as Failure {
        warnings.append(failure)
      }
    }
    return warnings
  }
}

extension RuleRow {
  /// The same for values that are written alike.
  fileprivate var form: String {
    String(utf8: written.json.text.utf8.prefix(40).map { $0.isDigit ? UInt8(ascii: "0") : $0 })
  }
}

extension Outlook {
  fileprivate var inBrief: String {
    switch self {
    case .due: "armed"
    case .gone: "gone"
    case .noDate: "no date"
    case .unmet: "condition false"
    case .purged: "member purged"
    case .tooOld: "before the rule's time"
    case .over: "done"
    case .unreadable: "unreadable"
    }
  }
}

extension RowRule {
  /// What is unlikely to work, as far as the file alone shows. `events` are all that are known.
  package func warnings(knowing events: [EventType]) -> [Failure] {
    var found: [(key: String, warning: Failure)] = []
    if case .events(let patterns) = source {
      found += patterns.filter { !events.contains(where: $0.matches) }.map {
        ("On", .unknown("event", $0.text, among: events.map(\.rawValue)))
      }
    }
    for (key, text) in [("Where", condition?.text), ("SQL", script?.text)] {
      guard let text else { continue }
      if text.asksSQLiteTheTime {
        found.append((key, .input("SQLite's own clock is never the fake one", remedy: "Use :now.")))
      }
      if Script(text, enforcingForeignKeys: false).hasLineComment {
        found.append((key, SQLAction.lineComment))
      }
    }
    return found.map { blame($0.key, for: $0.warning) }
  }
}
