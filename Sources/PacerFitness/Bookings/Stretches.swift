import PacerTime

/// Some stretches of time, kept so that each of thousands of slots is quickly checked against them.
struct Stretches {
  /// In order, and apart.
  private var ranges: [Range<Instant>] = []

  init(_ all: [Range<Instant>]) {
    for range in all.sorted(by: { $0.lowerBound < $1.lowerBound }) where !range.isEmpty {
      if let last = ranges.last, range.lowerBound <= last.upperBound {
        ranges[ranges.count - 1] = last.lowerBound..<max(last.upperBound, range.upperBound)
      } else {
        ranges.append(range)
      }
    }
  }

  func overlap(_ time: Range<Instant>) -> Bool {
    var (low, high): (Int, Int) = (0, ranges.count)
    while low < high {
      let middle: Int = (low + high) / 2
      if ranges[middle].upperBound <= time.lowerBound { low = middle + 1 } else { high = middle }
    }
    return low < ranges.count && ranges[low].overlaps(time)
  }
}

extension Range<Instant> {
  /// Slots fill the real time between the two ends, so an hour that the clocks skip has none and
  /// one that they repeat has them twice.
  func slots(lasting length: Span) -> [Range<Instant>] {
    let count: Int = (upperBound - lowerBound).wholeSeconds / length.wholeSeconds
    return (0..<count).map { (index: Int) -> Range<Instant> in
      let start: Instant = lowerBound + length * index
      return start..<(start + length)
    }
  }
}
