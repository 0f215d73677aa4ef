import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// The event that a refusal is to leave behind. Throwing undoes a transaction, so `Fitness`
/// records it in the next.
package struct RefusalNote: Equatable, Sendable {
  private let event: EventType
  private let member: MemberKey
  private let data: JSON
  private let occasion: String
  private let quietUntil: Instant

  /// Nil if the same `event` about the same `topic` is still within its quiet time.
  package init?(
    _ event: EventType, about member: MemberKey, _ data: JSON, on topic: String = "",
    onceUntil end: Instant, in scope: Scope
  ) throws {
    (self.event, self.member, self.data) = (event, member, data)
    (occasion, quietUntil) = ("\(event) \(topic)".trimmed, end)
    guard try isNews(in: scope) else { return nil }
  }

  func record(in scope: Scope) throws {
    guard try scope.members.exists(member), try isNews(in: scope) else { return }
    _ = try scope.settled(member)
    try scope.db.run(
      "DELETE FROM pacer_refusals WHERE member = \(member) AND quiet_until <= \(scope.now)")
    try scope.db.run("REPLACE INTO pacer_refusals VALUES (\(member), \(occasion), \(quietUntil))")
    try scope.record(event, about: member, data)
  }

  private func isNews(in scope: Scope) throws -> Bool {
    try !scope.db.exists(
      """
      SELECT 1 FROM pacer_refusals
      WHERE member = \(member) AND occasion = \(occasion) AND quiet_until > \(scope.now)
      """)
  }
}
