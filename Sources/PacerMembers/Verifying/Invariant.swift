import PacerEngine
import PacerStore
import PacerTime

/// Something that holds for every member of a sound store.
package struct Invariant: Sendable {
  let name: String
  /// Completes "3 members …".
  let problem: String
  /// Given the time, a condition that is true of a member `m` who breaks it.
  let breach: @Sendable (Instant) -> SQL
  /// Nil unless the right value can be worked out from the rest of the store.
  let repair: (@Sendable (Member, Scope) throws -> Void)?

  package init(
    _ name: String, _ problem: String, breach: @escaping @Sendable (Instant) -> SQL,
    repair: (@Sendable (Member, Scope) throws -> Void)? = nil
  ) {
    self.name = name
    self.problem = problem
    self.breach = breach
    self.repair = repair
  }
}

extension FeatureSet {
  var invariants: [Invariant] {
    let once: [EventType] = all.flatMap(\.events).filter(\.isOncePerDeadline).map(\.type)
    let doneTwice = Invariant(
      "done-twice", "for whom a reset, refresh, renewal or summary was done twice"
    ) { _ in
      """
      EXISTS (SELECT 1 FROM pacer_events WHERE member = m.key AND type IN \(list: once)
        GROUP BY type, due_at HAVING count(*) > 1)
      """
    }
    return all.flatMap { $0.invariants() } + [doneTwice]
  }
}
