/// A stretch of Unix seconds, `end` excluded, through which a zone keeps one offset from UTC.
struct OffsetPeriod {
  /// No zone is further from UTC than this many seconds.
  static let widestOffset: Int = 26 * 3600

  var start: Int = .min
  var end: Int = .max
  var offset: Int
}

/// A zone's offsets: a list of changes, then a rule for all later years.
final class ZoneRules: Sendable {
  /// Unix seconds, ascending.
  private let changes: [Int]
  /// The offset before the first change, then the one after each.
  private let offsets: [Int]
  private let future: YearlyRule?

  init(initialOffset: Int, changes: [(at: Int, offset: Int)] = [], future: YearlyRule? = nil) {
    self.changes = changes.map(\.at)
    offsets = [initialOffset] + changes.map(\.offset)
    self.future = future
  }

  func period(at second: Int) -> OffsetPeriod {
    let passed: Int = changeCount(through: second)
    let start: Int = passed == 0 ? .min : changes[passed - 1]
    if passed < changes.count {
      return OffsetPeriod(start: start, end: changes[passed], offset: offsets[passed])
    }
    var period: OffsetPeriod = future?.period(at: second) ?? OffsetPeriod(offset: offsets[passed])
    period.start = max(period.start, start)
    return period
  }

  /// The first Unix second at which the wall clock shows `wallSeconds` or later.
  func firstSecond(reaching wallSeconds: Int) -> Int {
    var current: OffsetPeriod = period(at: wallSeconds - OffsetPeriod.widestOffset)
    while wallSeconds - current.offset >= current.end { current = period(at: current.end) }
    return max(wallSeconds - current.offset, current.start)
  }

  private func changeCount(through second: Int) -> Int {
    var low: Int = 0
    var high: Int = changes.count
    while low < high {
      let middle: Int = (low + high) / 2
      if changes[middle] <= second { low = middle + 1 } else { high = middle }
    }
    return low
  }
}
