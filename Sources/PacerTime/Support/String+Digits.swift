extension String {
  /// The pattern with a digit of `number` for each `#`. Dates are written for most rows, and
  /// joining their parts is slow.
  init(filling pattern: StaticString, with number: Int) {
    self.init(unsafeUninitializedCapacity: pattern.utf8CodeUnitCount) { buffer in
      var rest: Int = number
      for index in (0..<pattern.utf8CodeUnitCount).reversed() {
        buffer[index] = pattern.utf8Start[index]
        guard buffer[index] == UInt8(ascii: "#") else { continue }
        buffer[index] = UInt8(ascii: "0") + UInt8(rest % 10)
        rest /= 10
      }
      return pattern.utf8CodeUnitCount
    }
  }
}
