import PacerStore
import PacerSystem
import PacerTime

/// One commit of a rule's work.
struct RuleBatch {
  /// They take turns at going first, so that a million of one never starves the others.
  enum Chore: CaseIterable {
    case changes, firing, scan
  }

  private let bound: BoundRule
  /// Nil for a batch that only reconciles.
  private let firing: Firing?
  private var unreadable: Int = 0

  private static let changesAtOnce: Int = 64

  init(_ bound: BoundRule, firing: Firing?) {
    self.bound = bound
    self.firing = firing
  }

  var setAside: Int { unreadable + tally.setAside }
  var tally: Firing.Tally { firing?.tally ?? .init() }

  private var db: Transaction { bound.db }

  /// Returns the chore that the next batch should begin with, or nil if all are done. With
  /// `isFiringApart` no firing comes after another chore, so one that ends the transaction undoes
  /// none of those.
  mutating func work(startingWith first: Chore, isFiringApart: Bool = false) throws -> Chore? {
    var (chore, idle): (Chore, Int) = (first, 0)
    var hasWorked: Bool = false
    while idle < Chore.allCases.count, !hasWorked || db.hasTimeLeft {
      if isFiringApart, hasWorked, chore == .firing { break }
      let didWork: Bool =
        switch chore {
        case .changes: try followChanges()
        case .firing: try firing?.settleGroup() ?? false
        case .scan: try scan()
        }
      (idle, hasWorked) = (didWork ? 0 : idle + 1, hasWorked || didWork)
      chore = chore == .changes ? .firing : chore == .firing ? .scan : .changes
    }
    try firing?.finish()
    if let last = tally.dueTimes?.upperBound {
      bound.state.firedThrough = max(last, bound.state.firedThrough ?? last)
    }
    bound.state.watchedAt = db.now
    try db.ruleStates.save(bound.state)
    return idle < Chore.allCases.count ? chore : nil
  }

  private mutating func followChanges() throws -> Bool {
    var count: Int = 0
    for change in try bound.changes.first(Self.changesAtOnce) where count == 0 || db.hasTimeLeft {
      unreadable += try bound.align(change.key, on: bound.occasion(of: change))
      count += 1
    }
    try bound.changes.removeFirst(count)
    return count > 0
  }

  private mutating func scan() throws -> Bool {
    guard let place = bound.state.scan else { return false }
    let window: ScanWindow = try bound.window(at: place)
    let hasChanges: Bool = try !bound.changes.isEmpty()
    for key in window.keys {
      // A row with a change waiting is left to that, which knows what caused it.
      if try !hasChanges || !bound.changes.contains(key) {
        unreadable += try bound.align(key, on: bound.scanning)
      }
      if db.hasTimeLeft { continue }
      bound.state.scan?.key = key
      return true
    }
    bound.state.scan = window.next
    return true
  }
}
