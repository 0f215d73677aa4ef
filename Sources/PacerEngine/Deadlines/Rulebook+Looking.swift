import PacerStore
import PacerTime

/// A deadline that is set, with the rule that will settle it.
package struct ComingDeadline: Sendable {
  package let dueAt: Instant
  package let job: JobName
  package let explanation: String
}

extension Rulebook {
  /// Every deadline of one member, in the order in which they will settle.
  package func deadlines(of member: MemberKey, in db: Transaction) throws -> [ComingDeadline] {
    try rules.sorted { $0.rank ?? .max < $1.rank ?? .max }.flatMap { rule in
      let column: SQL = rule.deadlines.column
      let times: [Instant] = try db.all(
        "SELECT DISTINCT d.\(column) \(rule.deadlines.pending) AND d.member = \(member)")
      return times.map { ComingDeadline(dueAt: $0, job: rule.job, explanation: rule.explanation) }
    }.sorted { $0.dueAt < $1.dueAt }
  }
}
