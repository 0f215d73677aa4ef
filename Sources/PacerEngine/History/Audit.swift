import PacerStore
import PacerSystem
import PacerTime

/// Who changed what by hand, and from what to what.
package struct Audit {
  package struct Entry: Record {
    package let id: Int
    package let at: Instant
    package let actor: Actor
    package let action: String
    /// What was acted on.
    package let subject: String
    package let member: String?
    package let before: JSON
    package let after: JSON

    package static let schemaName: String = "AuditEntry"
  }

  fileprivate let db: Transaction

  package func record(
    _ action: String, on target: String, by actor: Actor, about subject: SubjectKey? = nil,
    and other: SubjectKey? = nil, before: JSON = .null, after: JSON = .null
  ) throws {
    try db.run(
      """
      INSERT INTO pacer_audit (at, actor, action, subject, member, about, before, after)
      VALUES (\(db.now), \(actor), \(action), \(target), \(subject), \(other), \(before), \(after))
      """)
  }

  /// Newest first. An actor who is a subject is shown by public id, but stored by key, so that the
  /// id is no longer in the log once the subject is purged.
  package func page(before cursor: Int? = nil, subject: SubjectKey? = nil, limit: Int) throws
    -> [Entry]
  {
    try db.records(
      """
      SELECT id, at,
        coalesce((SELECT 'admin:' || m.id FROM pacer_subjects m
          WHERE actor GLOB 'admin#*' AND m.key = CAST(substr(actor, 7) AS INTEGER)),
          (SELECT 'member:' || m.id FROM pacer_subjects m
          WHERE actor GLOB 'member:*' AND m.key = CAST(substr(actor, 8) AS INTEGER)),
          actor) AS actor,
        action, subject,
        (SELECT m.id FROM pacer_subjects m WHERE m.key = pacer_audit.member) AS member,
        before, after
      FROM pacer_audit WHERE id < \(cursor ?? Int.max) AND \("member", ifGiven: subject)
      ORDER BY id DESC LIMIT \(limit)
      """)
  }
}

extension Transaction {
  package var audit: Audit { Audit(db: self) }
}
