import PacerStore
import PacerSystem
import PacerTime

/// One write that brings a rule's deadlines into line with a row.
enum Correction {
  case save(RowDeadline, replacing: RowDeadline?)
  case setAside(RowDeadline, replacing: RowDeadline?, reason: String)
  case remove(RowDeadline)
}

extension BoundRule {
  /// Reads the row as it is now, and sets, moves or cancels its deadline. It is safe to repeat.
  /// Returns 1 if that sets the row aside.
  func align(_ key: SQLValue, on occasion: Occasion) throws -> Int {
    try apply(corrections(for: key, row(key, isJudged: false), on: occasion))
  }

  func apply(_ corrections: [Correction]) throws -> Int {
    var setAside: Int = 0
    for correction in corrections {
      switch correction {
      case .save(let new, let old): try deadlines.save(new, replacing: old)
      case .remove(let old): try deadlines.remove(old)
      case .setAside(let new, let old, let reason):
        let text: String = "\(table.name(of: new.key)): \(reason)"
        try deadlines.setAside(new, replacing: old, job: rule.job, reason: text)
        if old?.isAside != true { setAside += 1 }
      }
    }
    return setAside
  }

  func corrections(for key: SQLValue, _ row: RuleRow?, on occasion: Occasion) throws -> [Correction]
  {
    let known: [RowDeadline] = try deadlines.known(of: key, value: row?.value)
    let outlook: Outlook = try outlook(of: row, known: known, on: occasion)
    switch outlook {
    case .purged: return known.map(Correction.remove)
    case .gone where table.isEvents && occasion.kind == .write: return known.map(Correction.remove)
    // A row that takes the key of one that the rule itself deleted is a new row. Only the last
    // firing is kept, to be explained.
    case .gone where occasion.chain?.rules.last == rule.job:
      let last: RowDeadline? = known.filter { $0.firings > 0 }
        .max { $0.settledAt ?? now < $1.settledAt ?? now }
      return known.map { old in
        var new: RowDeadline = old.cancelled
        (new.value, new.leftAt) = (nil, now)
        return old.id == last?.id ? .save(new, replacing: old) : .remove(old)
      }
    case .unreadable(let reason):
      let old: RowDeadline? = known.first { $0.dueAt != nil || $0.isAside }
      if old?.isAside == true && occasion.kind == .look { return [] }
      var new: RowDeadline = old ?? RowDeadline(key: key, value: nil)
      (new.subject, new.stranger) = (row?.subject, row?.stranger)
      return [.setAside(new, replacing: old, reason: reason)]
    default: break
    }
    let value: Instant? = row?.value
    let ofOtherValues: [Correction] = try known.filter { value == nil || $0.value != value }
      .compactMap { old in
        if let earlier = row.flatMap({ self.row($0, beforeRollingPast: old) }) {
          let outlook: Outlook = try self.outlook(of: earlier, known: known, on: occasion)
          return correction(for: earlier, outlook, known, on: occasion)
        }
        var new: RowDeadline = old.cancelled
        new.leftAt = old.leftAt ?? now
        return Correction(new, replacing: old)
      }
    guard let row, let own = correction(for: row, outlook, known, on: occasion) else {
      return ofOtherValues
    }
    return ofOtherValues + [own]
  }

  /// For the deadline of the row's own value.
  private func correction(
    for row: RuleRow, _ outlook: Outlook, _ known: [RowDeadline], on occasion: Occasion
  ) -> Correction? {
    guard let value = row.value else { return nil }
    let old: RowDeadline? = known.first { $0.value == value }
    var new: RowDeadline = (old ?? RowDeadline(key: row.key, value: value)).cancelled
    (new.subject, new.stranger, new.leftAt) = (row.subject, row.stranger, nil)
    guard case .due(let turn) = outlook else { return Correction(new, replacing: old) }
    (new.dueAt, new.turn) = (turn.dueAt, turn.number)
    (new.rhythm, new.revision) = (rule.timing.rhythm, state.revision)
    if let old, old.dueAt == turn.dueAt, !old.isAside || occasion.kind != .write {
      // A scan tries a row again, but does not let a loop start afresh.
      (new.chain, new.isAside) = (old.chain, old.isAside && occasion.kind == .look)
    } else if turn.dueAt <= now {
      new.chain = occasion.chain?.adding(link(to: turn, after: known))
    }
    return Correction(new, replacing: old)
  }

  private func link(to turn: Turn, after known: [RowDeadline]) -> Chain.Link {
    guard let last = known.compactMap(\.settledFor).max() else { return .newRow }
    return turn.dueAt - last >= .minutes(1) && now - turn.dueAt >= .minutes(1)
      ? .catchingUp : .sameRow
  }
}

extension RowDeadline {
  fileprivate var cancelled: RowDeadline {
    var copy: RowDeadline = self
    (copy.dueAt, copy.isAside, copy.chain) = (nil, false, nil)
    return copy
  }
}

extension Correction {
  /// Nil if nothing changes. One that neither waits nor has anything to remember is not kept.
  fileprivate init?(_ new: RowDeadline, replacing old: RowDeadline?) {
    if new.dueAt == nil && new.outcome == nil {
      guard let old else { return nil }
      self = .remove(old)
    } else {
      guard new != old else { return nil }
      self = .save(new, replacing: old)
    }
  }
}
