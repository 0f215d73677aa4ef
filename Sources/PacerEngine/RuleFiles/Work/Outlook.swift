import PacerStore
import PacerSystem
import PacerTime

/// What comes next for a row, or why nothing will.
enum Outlook {
  case due(Turn)
  case gone, noDate, unmet, purged
  /// Its time came before the rule began.
  case tooOld(Instant)
  case over
  case unreadable(String)
}

/// Why a row is being looked at.
struct Occasion {
  enum Kind {
    case write, scan
    /// A look that retries nothing.
    case look
  }

  let kind: Kind
  /// When the row was written, as far as that is known.
  let at: Instant
  var chain: Chain?
}

extension BoundRule {
  var look: Occasion { Occasion(kind: .look, at: now) }
  var scanning: Occasion { Occasion(kind: .scan, at: min(state.scanSince ?? now, now)) }

  /// The one on which the row is next to be looked at. Whoever comes to it sooner takes that over.
  func occasion(for key: SQLValue) throws -> Occasion {
    try changes.get(key).map(occasion(of:)) ?? (state.scan == nil ? look : scanning)
  }

  func occasion(of change: RowChanges.Change) -> Occasion {
    Occasion(kind: .write, at: min(change.at ?? now, now), chain: change.chain)
  }

  /// `known` is those of the key's deadlines that bear on the row.
  func outlook(of row: RuleRow?, known: [RowDeadline], on occasion: Occasion) throws -> Outlook {
    guard let row else { return .gone }
    if row.time == nil && row.fault == nil { return .noDate }
    guard row.meetsCondition else { return .unmet }
    if let id = row.stranger, try host.wasPurged(id, in: db) { return .purged }
    guard let time = row.time, row.fault == nil else { return .unreadable(row.fault ?? "") }
    let turns = Turns(rule.timing, from: time, in: row.zone)
    let value: Instant? = row.value
    let own: RowDeadline? = known.first { $0.value == value }
    if let own, let old = own.dueAt, own.revision == state.revision, let turn = turns[own.turn] {
      // A change of zone never moves a deadline into the past.
      return .due(Turn(number: turn.number, dueAt: max(turn.dueAt, min(old, now))))
    }
    let floor: Instant = floor(for: own, among: known)
    guard case .once(let dueAt) = turns else {
      return next(of: turns, after: own, notBefore: floor, on: occasion).map(Outlook.due) ?? .over
    }
    if let own, let outcome = own.outcome {
      // `Where=` is checked again when the row changes, but not because a migration came by.
      let isRevived: Bool = own.dueAt != nil || occasion.kind == .write
      guard outcome == .unmet, own.firings == 0, isRevived else { return .over }
    }
    return dueAt >= floor ? .due(Turn(number: 0, dueAt: dueAt)) : .tooOld(dueAt)
  }

  /// The earliest time that may fire. An edit of the rule's column or key leaves old firings
  /// unrecognised, so a row that may have had one gets none from the time that they cover.
  private func floor(for own: RowDeadline?, among known: [RowDeadline]) -> Instant {
    let start: Instant = rule.backfills ? .earliest : state.beganAt
    guard !known.contains(where: { $0.dueAt != nil }) else { return start }
    let hasFiredOtherwise: Bool = own == nil && known.contains { $0.firings > 0 && $0.value != nil }
    return max(
      start, state.rekeyedAt ?? start, (hasFiredOtherwise ? state.rebasedAt : nil) ?? start)
  }

  /// The repeat to wait for, when the row is new to the rule or the rule's times were edited.
  private func next(
    of turns: Turns, after own: RowDeadline?, notBefore floor: Instant, on occasion: Occasion
  ) -> Turn? {
    let undone: Turn? = own.flatMap { $0.rhythm == rule.timing.rhythm ? turns[$0.turn] : nil }
    if own?.dueAt != nil, let undone, undone.dueAt >= floor { return undone }
    let isFresh: Bool = own.map { $0.outcome == nil && $0.turn == 0 } ?? true
    if isFresh, let anchor = turns.anchor, anchor.dueAt >= floor { return anchor }
    // Someone who joins in June is not owed the birthday that they had in March.
    let start: Instant = max(
      floor, own?.dueAt.map { min($0, now) } ?? occasion.at,
      own?.settledFor.map { $0 + .milliseconds(1) } ?? .earliest)
    guard let first = turns.first(notBefore: start) else { return nil }
    if let undone, first.number < undone.number { return undone }
    return own?.outcome != nil && first.number == 0 ? turns[1] : first
  }
}
