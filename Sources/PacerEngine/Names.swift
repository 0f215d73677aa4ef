import PacerStore

package struct JobName: Name {
  package let rawValue: String
  package init(rawValue: String) { self.rawValue = rawValue }
}

package struct EventType: Name {
  package let rawValue: String
  package init(rawValue: String) { self.rawValue = rawValue }
}

/// Who did something, as the audit log shows it: `user:root`, `key:billing`.
package struct Actor: Name {
  package let rawValue: String
  package init(rawValue: String) { self.rawValue = rawValue }
}

/// Whom a deadline, event or message is about. The engine knows nothing else of members.
package typealias MemberKey = Key<Entity.Member>
package typealias EventKey = Key<Entity.Event>
package typealias RunKey = Key<Entity.Run>

/// Tags for `Key`.
package enum Entity {
  package enum Member {}
  package enum Event {}
  package enum Run {}
}

extension EventType {
  package static let jobFailed: EventType = "job.failed"
  package static let inboxRejected: EventType = "inbox.rejected"
}
