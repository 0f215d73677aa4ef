import PacerEngine
import PacerStore
import PacerSystem

/// A `kind` of row in the activity inbox, and what its feature does with one.
package struct ActivityKind: Sendable {
  fileprivate let name: String
  fileprivate let apply: @Sendable (ActivityReport, Scope) throws -> Void

  package init(_ name: String, apply: @escaping @Sendable (ActivityReport, Scope) throws -> Void) {
    self.name = name
    self.apply = apply
  }
}

/// Something that a member did, at the time of its scope.
package struct ActivityReport {
  package let member: SettledMember
  /// Stays the same if the app repeats the report with its idempotency key.
  package let id: String
  package let entry: InboxEntry
}

enum ActivityInbox {
  static func apply(_ entry: InboxEntry, app: Fitness, in db: Transaction) throws {
    let scope: Scope = app.scope(db, asOf: try entry.time())
    let name: String = try entry.required("kind")
    let kinds: [ActivityKind] = app.features.all.flatMap(\.activities)
    guard
      let kind = kinds.first(where: { $0.name == name })
        ?? kinds.first(where: { $0.name.folded == name.folded })
    else { throw Failure.unknown("kind of activity", name, among: kinds.map(\.name)).at("kind") }
    let report = ActivityReport(
      member: try scope.settled(scope.members.key(of: entry.required("member"))),
      id: try entry.key("idempotency_key") ?? "inbox:\(entry.arrival)", entry: entry)
    try kind.apply(report, scope)
  }
}
