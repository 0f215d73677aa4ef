import PacerStore
import PacerSystem
import PacerTime

/// A firing whose SQL made SQLite roll back the whole batch, as a timeout does.
struct AbortedFiring: Error {
  let deadline: RowDeadline
  let reason: String
}

/// Settles a rule's due rows, for as long as one batch lasts.
final class Firing {
  struct Tally {
    var fired: Int = 0
    var dueTimes: ClosedRange<Instant>?
    /// Deadlines that have to wait for built-in work, which this connection may not do.
    var waiting: [SubjectDeadline] = []
    var setAside: Int = 0
    /// What the store's triggers would copy now.
    fileprivate var chain: Chain?
  }

  private(set) var tally: Tally = .init()
  private let bound: BoundRule
  private let actions: RuleActions
  private let subject: SubjectKey?
  /// Rows share a savepoint, which costs as much as the rest of a firing, until one of them fails.
  private var groupSize: Int = 128
  private var mayHaveToWait: Bool?
  /// The firings that are yet to be written, which is done for many at once, and those of them that
  /// need nothing more noted than that they fired.
  private var unrecorded: (all: [Key<RowDeadline>], plain: [Key<RowDeadline>]) = ([], [])

  private var db: Transaction { bound.db }

  init(_ bound: BoundRule, actions: RuleActions, for subject: SubjectKey?) {
    self.bound = bound
    self.actions = actions
    self.subject = subject
  }

  /// Returns whether there may be more to do in this batch.
  func settleGroup() throws -> Bool {
    guard tally.waiting.isEmpty else { return false }
    let due: [RowDeadline] = try bound.deadlines.due(of: subject, limit: groupSize)
    guard var current = due.first else { return false }
    let before: Tally = tally
    let outcome: Result<Void, any Error>
    do {
      outcome = try db.isolating {
        for deadline in due {
          current = deadline
          try settle(deadline)
          if !db.hasTimeLeft { break }
        }
        try record()
      }
    } catch  where !error.isOfTheMachine {
      throw AbortedFiring(deadline: current, reason: Self.reason(for: error))
    }
    if case .failure(let error) = outcome {
      (tally, groupSize, unrecorded) = (before, 1, ([], []))
      try setAside(current, because: Self.reason(for: error))
    }
    return true
  }

  /// Call before the commit.
  func finish() throws {
    if tally.chain != nil { try db.set(.ruleChain, to: nil) }
  }

  private func settle(_ deadline: RowDeadline) throws {
    // The row is read again, since a change may be waiting, or have fired no trigger.
    let found: RuleRow? = try bound.row(deadline.key, isJudged: true)
    guard let row = found.map({ bound.row($0, beforeRollingPast: deadline) ?? $0 }),
      let time = row.time, row.value == deadline.value,
      let first = try turn(of: row, deadline), first.dueAt <= db.now
    else {
      let isFaulty: Bool = found?.fault != nil
      let row: RuleRow? = isFaulty ? found : try bound.row(deadline.key, isJudged: false)
      let occasion: Occasion = try bound.occasion(for: deadline.key)
      tally.setAside += try bound.apply(bound.corrections(for: deadline.key, row, on: occasion))
      return
    }
    let turns = Turns(bound.rule.timing, from: time, in: row.zone)
    let turn: Turn = turns.toSettle(from: first, at: db.now, under: bound.rule.policy)
    if try hasToWait(row, for: turn) { return }
    var settled: RowDeadline = deadline
    (settled.subject, settled.stranger) = (row.subject, row.stranger)
    if let chain = deadline.chain, chain.isEndless, row.meetsCondition {
      return try setAside(deadline, because: chain.complaint(at: bound.rule.job))
    }
    settled.outcome =
      !row.meetsCondition
      ? .unmet : bound.rule.policy.skips(turn.dueAt, at: db.now) ? .missed : .fired
    let next: Turn? = turns.following(turn)
    if settled.outcome == .fired, let id = deadline.id {
      try fire(row, deadline, dueAt: turn.dueAt)
      settled.firings += 1
      unrecorded.all.append(id)
      let isAsStored: Bool = turn.dueAt == deadline.dueAt && row.subject == deadline.subject
      if !bound.rule.timing.repeats, deadline.rhythm == nil, isAsStored,
        row.stranger == deadline.stranger
      {
        return unrecorded.plain.append(id)
      }
    }
    (settled.dueAt, settled.turn, settled.chain) = (
      next?.dueAt, next?.number ?? turn.number + 1, nil
    )
    (settled.rhythm, settled.revision) = (bound.rule.timing.rhythm, bound.state.revision)
    (settled.settledFor, settled.settledAt) = (turn.dueAt, db.now)
    try bound.deadlines.save(settled, replacing: deadline)
  }

  /// The turn that it waits for, as the row is now. Only a `Where=` that the row alone fails
  /// cancels that: any other may hold again at the next repeat.
  private func turn(of row: RuleRow, _ deadline: RowDeadline) throws -> Turn? {
    let outlook: Outlook = try bound.outlook(
      of: bound.unjudged(row), known: [deadline], on: bound.look)
    return if case .due(let turn) = outlook { turn } else { nil }
  }

  private func hasToWait(_ row: RuleRow, for turn: Turn) throws -> Bool {
    guard let id = row.memberID else { return false }
    let builtIn: any BuiltInRules = bound.host.builtInRules
    mayHaveToWait = try mayHaveToWait ?? builtIn.mayHaveWork(in: db)
    let deadline = SubjectDeadline(id: id, subject: row.subject, dueAt: turn.dueAt)
    guard mayHaveToWait == true, try builtIn.hasWork(before: deadline, in: db) else { return false }
    tally.waiting.append(deadline)
    return true
  }

  private func fire(_ row: RuleRow, _ deadline: RowDeadline, dueAt: Instant) throws {
    let chain: Chain = deadline.chain?.through(bound.rule.job) ?? actions.newChain
    if chain != tally.chain {
      try record()
      try db.set(.ruleChain, to: chain)
      tally.chain = chain
    }
    try actions.perform(for: row, deadline, dueAt: dueAt, bound)
    tally.fired += 1
    let times: ClosedRange<Instant> = tally.dueTimes ?? dueAt...dueAt
    tally.dueTimes = min(times.lowerBound, dueAt)...max(times.upperBound, dueAt)
  }

  private func record() throws {
    guard !unrecorded.all.isEmpty else { return }
    try bound.deadlines.markFired(unrecorded.plain)
    try bound.deadlines.recordFirings(unrecorded.all, of: bound.rule, on: bound.table)
    unrecorded = ([], [])
  }

  private func setAside(_ deadline: RowDeadline, because reason: String) throws {
    tally.setAside += try bound.apply([.setAside(deadline, replacing: deadline, reason: reason)])
  }

  private static func reason(for error: any Error) -> String {
    guard let error = error as? StoreError, error.breaksForeignKey else { return "\(error)" }
    return "\(error.message). \(SQLAction.foreignKeyRemedy)"
  }
}
