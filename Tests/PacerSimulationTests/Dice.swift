import PacerTime

/// The run's only source of chance. It does not use the standard library's ranges, whose mapping
/// may change with the toolchain and so change what a seed means.
final class Dice {
  private var state: UInt64

  init(seed: Int) { state = UInt64(truncatingIfNeeded: seed) }

  /// SplitMix64.
  private func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    var mixed: UInt64 = (state ^ (state >> 30)) &* 0xBF58_476D_1CE4_E5B9
    mixed = (mixed ^ (mixed >> 27)) &* 0x94D0_49BB_1331_11EB
    return mixed ^ (mixed >> 31)
  }

  func roll(_ range: ClosedRange<Int>) -> Int {
    range.lowerBound + Int(next() % UInt64(range.count))
  }

  func chance(_ percent: Int) -> Bool { roll(1...100) <= percent }

  func span(upTo longest: Span) -> Span { .milliseconds(roll(1...Int(longest.milliseconds))) }

  func pick<Item>(_ items: [Item]) -> Item { items[roll(0...items.count - 1)] }

  func pick<Item>(weighted items: [(weight: Int, item: Item)]) -> Item {
    var rest: Int = roll(1...items.reduce(0) { $0 + $1.weight })
    var index: Int = 0
    while rest > items[index].weight {
      rest -= items[index].weight
      index += 1
    }
    return items[index].item
  }
}
