import PacerEngine
import PacerStore
import PacerTime

/// The rules at work inside one transaction. Features hang off it (`scope.quotas`), and call each
/// other through it, so all that follows from an action is in the same commit.
package struct Scope: RuleScope {
  let app: Fitness
  package let db: Transaction
  /// The transaction's time, or an earlier one while a late report is applied.
  let now: Instant
  package let inboxFirst: InboxFirst

  package var inbox: InboxJob { InboxJob(app.inboxes) }

  /// For asking how things stand at another time.
  func at(_ time: Instant) -> Scope { Scope(app: app, db: db, now: time, inboxFirst: inboxFirst) }

  /// For a batch; see `Rulebook.isReady`.
  func isReady(toSettle member: MemberKey) throws -> Bool {
    try Fitness.rulebook.isReady(toSettle: member, in: self)
  }

  /// The member as of now, after their waiting reports and every deadline that has passed. An
  /// operation that comes from outside starts here. A rule never does: it is part of the settling.
  package func settled(_ member: MemberKey) throws -> Member {
    let present: Scope = at(db.now)
    try Fitness.rulebook.settle(member, until: now, in: present)
    return try members.get(member)
  }
}

/// One feature's operations.
protocol Feature {
  var scope: Scope { get }
}

extension Feature {
  var db: Transaction { scope.db }
  var now: Instant { scope.now }
  var settings: FitnessSettings { scope.app.settings }
}

extension Fitness {
  /// `body` is undone and run again if it comes to a member whose reports are still waiting.
  package func write<Value>(to store: Store, _ body: (Scope) throws -> Value) throws -> Value {
    try InboxJob(inboxes).goingFirst(on: store) { inboxFirst in
      try store.write { try body(Scope(app: self, db: $0, now: $0.now, inboxFirst: inboxFirst)) }
    }
  }

  /// `body` is run again if it looks up a member who is still in the inbox.
  package func read<Value>(from store: Store, _ body: (Scope) throws -> Value) throws -> Value {
    try InboxJob(inboxes).goingFirst(on: store) { inboxFirst in
      try store.read { try body(Scope(app: self, db: $0, now: $0.now, inboxFirst: inboxFirst)) }
    }
  }

  /// Reads an up-to-date member, and takes the write lock only if there is something to settle.
  package func read<Value>(
    _ member: MemberKey, from store: Store, _ body: (Scope, Member) throws -> Value
  ) throws -> Value {
    let current: Value? = try read(from: store) { scope in
      if try Self.rulebook.hasWorkDue(for: member, in: scope.db) { return nil }
      return .some(try body(scope, scope.members.get(member)))
    }
    return try current ?? write(to: store) { try body($0, $0.settled(member)) }
  }
}
