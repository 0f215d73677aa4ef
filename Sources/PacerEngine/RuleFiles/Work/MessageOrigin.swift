import PacerStore
import PacerSystem
import PacerTime

/// The row that a rule's message tells of, as the firing left it.
package struct MessageOrigin: Sendable, StoredAsText {
  package let job: JobName
  let deadline: Key<RowDeadline>
  let value: Instant?

  package var description: String {
    "\(job) \(deadline)" + (value.map { " \($0.milliseconds)" } ?? "")
  }
}

extension MessageOrigin {
  package init(parsing text: String) throws {
    let words: [String] = text.split(separator: " ").map(String.init)
    guard words.count >= 2 else { throw Failure.work("\(text.quoted) names no rule and row") }
    job = JobName(rawValue: words[0])
    deadline = try Key(parsing: words[1])
    value = words.dropFirst(2).first.flatMap { Int64($0) }.map(Instant.init(milliseconds:))
  }
}

/// Tells at send time whether a rule's message is still true.
package final class OriginCheck {
  package enum Standing {
    case holds
    case lapsed(reason: String)
    /// This process has no such rule at work, so it cannot tell.
    case unknown
  }

  private let catalog: JobCatalog
  private var tables: [JobName: TableWatch] = [:]

  init(_ catalog: JobCatalog) { self.catalog = catalog }

  package func knows(_ job: JobName, in db: Transaction) throws -> Bool {
    try bind(job, in: db) != nil
  }

  package func standing(of origin: MessageOrigin, to subject: SubjectKey?, in db: Transaction)
    throws -> Standing
  {
    guard let bound = try bind(origin.job, in: db) else { return .unknown }
    guard let key = try bound.deadlines.get(origin.deadline)?.key,
      let row = try bound.row(key, isJudged: true)
    else { return .lapsed(reason: "its row is gone") }
    guard row.value == origin.value else { return .lapsed(reason: "its row has a new deadline") }
    guard row.subject == subject else { return .lapsed(reason: "its row is no longer theirs") }
    // SQL commonly marks the row as done, which is just what makes `Where=` false.
    return row.meetsCondition || bound.rule.script != nil
      ? .holds : .lapsed(reason: "its row no longer meets the rule's condition")
  }

  private func bind(_ job: JobName, in db: Transaction) throws -> BoundRule? {
    let host: any RuleHost = catalog.services.ruleHost
    guard let rule = catalog[job]?.rule, let state = try db.ruleStates.get(job),
      case .success(let table) = try tables[job, default: TableWatch(rule, views: host.views)]
        .current(in: db)
    else { return nil }
    return BoundRule(rule, on: table, state: state, host: host, in: db)
  }
}
