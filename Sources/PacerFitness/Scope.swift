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

  /// The member as of now, with every deadline that has passed settled first. An operation that
  /// comes from outside starts here. A rule never does: it is already part of the settling.
  package func settled(_ member: MemberKey) throws -> Member {
    try Fitness.rulebook.settle(member, until: now, in: app.scope(db))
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
  package func write<Value>(to store: Store, _ body: (Scope) throws -> Value) throws -> Value {
    try store.write { try body(scope($0)) }
  }

  package func read<Value>(from store: Store, _ body: (Scope) throws -> Value) throws -> Value {
    try store.read { try body(scope($0)) }
  }

  /// Reads an up-to-date member, and takes the write lock only if a deadline of theirs has passed.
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
