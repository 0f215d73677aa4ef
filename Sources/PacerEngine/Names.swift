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

/// Whom a deadline, event or message is about. Tables and public JSON call them `member`.
///
/// The module that has subjects supplies two views: `pacer_subjects (key, id, zone)`, and
/// `pacer_reports (inbox, entry, member)` for the inbox rows that name one by their public id.
package typealias SubjectKey = Key<Entity.Subject>
package typealias EventKey = Key<Entity.Event>
package typealias RunKey = Key<Entity.Run>

/// Tags for `Key`.
package enum Entity {
  package enum Subject {}
  package enum Event {}
  package enum Run {}
}

extension EventType {
  package static let jobFailed: EventType = "job.failed"
  package static let jobMissed: EventType = "job.missed"
  package static let jobSlow: EventType = "job.slow"
  package static let jobStale: EventType = "job.stale"
  package static let jobRecovered: EventType = "job.recovered"
  package static let inboxRejected: EventType = "inbox.rejected"
}

/// What the engine keeps in the store.
package enum Engine {
  /// The scripts that make its tables, by path.
  package static var files: [String: String] { EmbeddedFiles.all }
}
