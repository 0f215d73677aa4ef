import PacerStore
import PacerSystem
import PacerTime

/// A rulebook as rule files see it. Their deadlines rank last, so a subject's waiting reports and
/// earlier deadlines come first.
package protocol BuiltInRules: Sendable {
  /// False if no subject at all has work due, which spares asking about each.
  func mayHaveWork(in db: Transaction) throws -> Bool
  func hasWork(before deadline: SubjectDeadline, in db: Transaction) throws -> Bool
  /// Does as much of that work as the batch has time for.
  func settle(before deadline: SubjectDeadline, in db: Transaction) throws
}

package struct SubjectDeadline {
  let id: String
  /// Nil if nobody has the id, though a waiting report may be about to change that.
  let subject: SubjectKey?
  let dueAt: Instant
}

extension Rulebook {
  package func beforeRuleFiles(scope: @escaping @Sendable (Transaction) -> Scope)
    -> any BuiltInRules
  {
    BoundRulebook(rulebook: self, scope: scope)
  }
}

private struct BoundRulebook<Scope: RuleScope>: BuiltInRules {
  let rulebook: Rulebook<Scope>
  let scope: @Sendable (Transaction) -> Scope

  func mayHaveWork(in db: Transaction) throws -> Bool {
    try db.arrivals.firstReport() != nil
      || rulebook.rules.contains {
        try $0.rank != nil && $0.deadlines.earliest(in: db) ?? .latest <= db.now
      }
  }

  func hasWork(before deadline: SubjectDeadline, in db: Transaction) throws -> Bool {
    try deadline.subject.map { try rulebook.hasWorkDue(for: $0, by: deadline.dueAt, in: db) }
      ?? (lastReport(about: deadline, in: db) != nil)
  }

  func settle(before deadline: SubjectDeadline, in db: Transaction) throws {
    if let last = try lastReport(about: deadline, in: db) {
      guard try scope(db).inbox.catchUp(through: last, mayStop: true, in: db) else { return }
    }
    guard let subject = deadline.subject else { return }
    try rulebook.settle(subject, until: deadline.dueAt, in: scope(db))
  }

  private func lastReport(about deadline: SubjectDeadline, in db: Transaction) throws -> ArrivalKey?
  {
    try db.arrivals.lastReport(naming: .text(deadline.id), upTo: nil)
  }
}
