/// Damages input in the same ways on every run, so that a failure repeats.
struct Mutator: RandomNumberGenerator {
  let fragments: [[UInt8]]
  var state: UInt64 = 1

  mutating func next() -> UInt64 {
    state = state &* 6_364_136_223_846_793_005 &+ 1
    return state ^ (state >> 32)
  }

  /// Makes one to three edits: a fragment goes in or over, or a stretch is dropped or repeated.
  mutating func mutate(_ original: [UInt8]) -> [UInt8] {
    var bytes: [UInt8] = original
    for _ in 0..<Int.random(in: 1...3, using: &self) {
      let start: Int = .random(in: 0...bytes.count, using: &self)
      let stretch: ArraySlice<UInt8> = bytes[start...].prefix(.random(in: 1...8, using: &self))
      let fragment: [UInt8] = fragments[.random(in: fragments.indices, using: &self)]
      switch Int.random(in: 0..<6, using: &self) {
      case 0: bytes.removeSubrange(stretch.indices)
      case 1: bytes.insert(contentsOf: stretch, at: start)
      case 2: bytes.insert(contentsOf: fragment, at: start)
      default: bytes.replaceSubrange(bytes[start...].prefix(fragment.count).indices, with: fragment)
      }
    }
    return bytes
  }
}
