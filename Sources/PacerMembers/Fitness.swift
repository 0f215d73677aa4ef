import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// The app's business rules, configured. Every operation is reached through a `Scope`.
package final class Fitness: Sendable {
  package let features: FeatureSet
  package let settings: FitnessSettings
  package let key: SealingKey
  package let texts: MessageTexts
  package let rulebook: Rulebook<Scope>

  package init(
    _ features: FeatureSet, settings: FitnessSettings, key: SealingKey, texts: MessageTexts
  ) {
    self.features = features
    self.settings = settings
    self.key = key
    self.texts = texts
    rulebook = Rulebook(features.all.flatMap(\.rules))
  }

  package var languages: Languages { texts.languages }

  /// The built-in jobs: those that sweep the rules' deadlines, the features' own, and the inbox
  /// job.
  package func jobs(sendingThrough delivery: Delivery) -> [BuiltInJob] {
    let own: [BuiltInJob] = features.all.flatMap(\.jobs).map { $0(self, delivery) }
    let sweeps: [BuiltInJob] = rulebook.jobs(scope: scope).map(BuiltInJob.init)
    return sweeps.filter { sweep in !own.contains { $0.name == sweep.name } } + own
      + [BuiltInJob(InboxJob.name, .inbox(inboxes))]
  }

  /// The passes over all members: after a change in the zone data, and after an upgrade.
  package func backfills(on store: Store) throws -> [any Activity] {
    func step(_ work: @escaping (Member, Scope) throws -> Void) -> BackfillRunner.Step {
      { [self] key, db in try work(scope(db).members.get(MemberKey(rawValue: key)), scope(db)) }
    }
    let zones = try ZoneShift(
      over: Members.table, on: store,
      step: step { try $1.runHooks(on: ZoneDataChanged(member: $0)) })
    return [zones]
      + features.all.flatMap(\.backfills).map {
        BackfillRunner($0.pass, on: store, step: step($0.step))
      }
  }

  var inboxes: [any Inbox] {
    features.all.flatMap(\.inboxes).map { BoundInbox(inbox: $0, app: self) }
  }

  package func scope(_ db: Transaction) -> Scope { scope(db, .here) }

  /// For applying a report, which may be late: operations act as they would have at `time`.
  package func scope(_ db: Transaction, asOf time: Instant) -> Scope {
    scope(db, .done).at(min(time, db.now))
  }

  /// A change cannot slip in before something that has already happened to the member.
  package func scope(_ db: Transaction, changing member: Member, asOf time: Instant) throws -> Scope
  {
    scope(db, asOf: max(time, try db.events.lastEffect(on: member.key) ?? time))
  }

  /// `body` is undone and run again if it comes to a member whose reports are still waiting.
  package func write<Value>(to store: Store, _ body: (Scope) throws -> Value) throws -> Value {
    try transact(on: store) { inboxFirst in
      try store.write { try body(scope($0, inboxFirst)) }
    }
  }

  /// `body` is run again if it looks up a member who is still in the inbox.
  package func read<Value>(from store: Store, _ body: (Scope) throws -> Value) throws -> Value {
    try transact(on: store) { inboxFirst in
      try store.read { try body(scope($0, inboxFirst)) }
    }
  }

  /// Reads an up-to-date member, and takes the write lock only if there is something to settle.
  package func read<Value>(
    _ member: MemberKey, from store: Store, _ body: (Scope, SettledMember) throws -> Value
  ) throws -> Value {
    let current: Value? = try read(from: store) { scope in
      if try rulebook.hasWorkDue(for: member, in: scope.db) { return nil }
      return .some(try body(scope, scope.members.assumingSettled(member)))
    }
    return try current ?? write(to: store) { try body($0, $0.settled(member)) }
  }

  private func transact<Value>(on store: Store, _ attempt: (InboxFirst) throws -> Value) throws
    -> Value
  {
    do {
      return try InboxJob.goingFirst(inboxes, on: store, attempt)
    } catch var refusal as Refusal {
      if let note = refusal.note.take() { try write(to: store, note.record) }
      throw refusal
    }
  }

  private func scope(_ db: Transaction, _ inboxFirst: InboxFirst) -> Scope {
    Scope(app: self, db: db, inboxFirst: inboxFirst)
  }
}

private struct BoundInbox: Inbox {
  let inbox: FeatureInbox
  let app: Fitness

  var name: InboxName { inbox.name }

  func apply(_ entry: InboxEntry, in db: Transaction) throws {
    do {
      try inbox.apply(entry, app, db)
    } catch let refusal as Refusal {
      let scope: Scope = app.scope(db, asOf: try entry.time())
      guard let id: MemberID = try entry.value("member"), try scope.members.find(id) == nil,
        try scope.askHooks(StrangerNamed(id: id))
      else { throw refusal }
      try inbox.apply(entry, app, db)
    }
  }
}
