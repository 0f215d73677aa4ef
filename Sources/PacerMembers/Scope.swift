import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// The rules at work inside one transaction, at one time. Each feature's operations hang off it, as
/// `scope.quotas` does, so all that follows from an action is in the same commit.
package struct Scope: RuleScope {
  package let app: Fitness
  package let db: Transaction
  package let inboxFirst: InboxFirst
  /// When what is done here takes effect: the present for a request, its due time for a rule, and
  /// its own time for a late report. The present is always `db.now`.
  package private(set) var now: Instant
  /// In whose language names and titles are reported.
  package private(set) var reader: Language = .en
  private var isInRule: Bool = false

  init(app: Fitness, db: Transaction, inboxFirst: InboxFirst) {
    self.app = app
    self.db = db
    self.inboxFirst = inboxFirst
    now = db.now
  }

  package var inbox: InboxJob { InboxJob(app.inboxes) }
  package var outbox: Outbox { Outbox(key: app.key) }
  package var present: Scope { at(db.now) }

  package func at(_ time: Instant) -> Scope {
    var scope: Scope = self
    scope.now = time
    return scope
  }

  package func read(in language: Language) -> Scope {
    var scope: Scope = self
    scope.reader = language
    return scope
  }

  package func settling(at dueAt: Instant) -> Scope {
    var scope: Scope = at(dueAt)
    scope.isInRule = true
    return scope
  }

  /// Applies the member's waiting inbox rows for as long as the batch has time. If this is false,
  /// some remain, and the caller should leave the member to a later batch.
  package func isReady(toSettle member: MemberKey) throws -> Bool {
    try app.rulebook.isReady(toSettle: member, in: self)
  }

  /// The member as of now, after their waiting reports and every deadline that has passed.
  package func settled(_ member: MemberKey) throws -> SettledMember {
    guard !isInRule else {
      throw Failure.work("a rule tried to settle a member", remedy: "Have it use members.get.")
    }
    try app.rulebook.settle(member, until: now, in: present)
    return try members.assumingSettled(member)
  }

  /// Records an event, dated `now`.
  package func record(_ type: EventType, about member: MemberKey?, _ data: JSON = [:]) throws {
    guard app.features.event(type) != nil else {
      throw Failure.work("no feature declares the event \(type)", remedy: "Add it to one's events.")
    }
    try db.events.record(type, about: member, dueAt: now, data)
  }

  /// Moves one row's deadline after a change of zone or zone data, but never into the past. A
  /// deadline that has passed at both its old and its new time is left alone.
  package func move(_ item: Int64, of rule: Rule<Scope>, from old: Instant, to new: Instant) throws
  {
    guard new != old, max(old, new) > now else { return }
    let deadlines: DeadlineColumn = rule.deadlines
    try db.run(
      "UPDATE \(deadlines.table) SET \(deadlines.column) = \(max(now, new)) WHERE rowid = \(item)")
  }
}

/// Some of a feature's operations, in one scope.
package protocol Operations {
  var scope: Scope { get }
}

extension Operations {
  package var db: Transaction { scope.db }
  package var now: Instant { scope.now }
  package var settings: FitnessSettings { scope.app.settings }
}
