import PacerStore
import PacerSystem

/// Who changed what by hand, and from what to what.
package struct Audit {
  fileprivate let db: Transaction

  package func record(
    _ action: String, on subject: String, by actor: Actor, member: MemberKey? = nil,
    about other: MemberKey? = nil, before: JSON = .null, after: JSON = .null
  ) throws {
    try db.run(
      """
      INSERT INTO pacer_audit (at, actor, action, subject, member, about, before, after)
      VALUES (\(db.now), \(actor), \(action), \(subject), \(member), \(other), \(before), \(after))
      """)
  }

  /// Newest first. A member who acted is shown by id, but stored by key for the sake of a purge.
  package func page(before cursor: Int? = nil, member: MemberKey? = nil, limit: Int) throws
    -> [JSON]
  {
    try db.records(
      """
      SELECT id, at,
        coalesce((SELECT 'admin:' || m.id FROM pacer_members m
          WHERE actor GLOB 'admin#*' AND m.key = CAST(substr(actor, 7) AS INTEGER)),
          (SELECT 'member:' || m.id FROM pacer_members m
          WHERE actor GLOB 'member:*' AND m.key = CAST(substr(actor, 8) AS INTEGER)),
          actor) AS actor,
        action, subject,
        (SELECT m.id FROM pacer_members m WHERE m.key = pacer_audit.member) AS member,
        before AS "before:json", after AS "after:json"
      FROM pacer_audit WHERE id < \(cursor ?? Int.max) AND \("member", ifGiven: member)
      ORDER BY id DESC LIMIT \(limit)
      """)
  }
}

extension Transaction {
  package var audit: Audit { Audit(db: self) }
}
