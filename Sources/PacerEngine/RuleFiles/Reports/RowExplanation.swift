import PacerStore
import PacerSystem
import PacerTime

/// What each rule has done for one row, and what it will do next or why it will not. It goes by the
/// row as it is now, whether or not a scheduler has looked.
package struct RowExplanation: Record {
  package struct RuleVerdict: Record {
    package let job: JobName
    package let rule: String
    package let paused: Bool
    package internal(set) var state: State = .stuck
    package internal(set) var text: String = ""
    var value: JSON = .null
    package internal(set) var member: String?
    var dueAt: Instant?
    package internal(set) var history: [PastDeadline] = []
  }

  /// The latest for one value of the row's column.
  package struct PastDeadline: Record {
    package let dueAt: Instant
    let at: Instant
    let outcome: String
    let firings: Int
    package let text: String
  }

  package enum State: String, Choice {
    case waiting, done, gone, stuck, disabled
    case noDate = "no_date"
    case conditionFalse = "condition_false"
    case beforeRule = "before_rule"
    case memberPurged = "member_purged"
    case setAside = "set_aside"

    package static let noun: String = "state"
  }

  package let table: String
  package let key: String
  let now: Instant
  package let rules: [RuleVerdict]
}

extension JobCatalog {
  /// `text` is `TABLE:KEY`. Nil if no rule is on a table of that name.
  package func explain(row text: String, limit: Int, in db: Transaction) throws -> RowExplanation? {
    guard let (table, key) = text.cut(at: ":") else { return nil }
    let paused: Pauses = try db.jobStates.pauses()
    let verdicts: [RowExplanation.RuleVerdict] = try jobs.compactMap { job in
      guard let rule = job.rule, rule.tableLabel.lowercased() == table.lowercased() else {
        return nil
      }
      var verdict = RowExplanation.RuleVerdict(
        job: job.name, rule: rule.whenInWords, paused: paused.contains(job.name))
      switch try bind(rule, in: db) {
      case .failure(let fault): verdict.text = "The rule waits: \(fault)"
      case .success(let bound): try bound.explain(key, limit: limit, to: &verdict)
      }
      if !job.isEnabled {
        (verdict.state, verdict.text) = (.disabled, "The rule is disabled. " + verdict.text)
      }
      return verdict
    }
    return verdicts.isEmpty
      ? nil : RowExplanation(table: table, key: key, now: db.now, rules: verdicts)
  }

  /// What `TABLE:` may be.
  package var ruleTables: [String] { Set(jobs.compactMap(\.rule?.tableLabel)).sorted() }

  /// The next deadline of each of the subject's rows, under every rule that is at work.
  package func deadlines(ofSubject id: String, limit: Int, in db: Transaction) throws
    -> [ComingDeadline]
  {
    try rules.flatMap { rule -> [ComingDeadline] in
      guard case .success(let bound) = try bind(rule, in: db) else { return [] }
      return Array(try bound.coming(for: id).sorted { $0.dueAt < $1.dueAt }.prefix(limit))
    }
  }
}

extension RowRule {
  fileprivate var tableLabel: String {
    if case .table(let name) = source { name } else { RuleTable.eventsLabel }
  }
}
