/// The ASCII form of an international domain's label, as RFC 3492 defines it.
package enum Punycode {
  private static let base: Int = 36
  private static let thresholds: ClosedRange<Int> = 1...26
  private static let digits: [UInt8] = "abcdefghijklmnopqrstuvwxyz0123456789".bytes

  /// `örnek` becomes `xn--rnek-4qa`. A label in ASCII stays as it is.
  package static func encode(_ label: String) -> String {
    let points: [Int] = label.unicodeScalars.map { Int($0.value) }
    var output: [UInt8] = label.utf8.filter { $0 < 0x80 }
    let plainCount: Int = output.count
    guard plainCount < points.count else { return label }
    if plainCount > 0 { output.append(UInt8(ascii: "-")) }
    var (last, delta, bias, done): (Int, Int, Int, Int) = (0x80, 0, 72, plainCount)
    for next in Set(points.filter { $0 >= 0x80 }).sorted() {
      delta += (next - last) * (done + 1)
      for point in points where point <= next {
        guard point == next else {
          delta += 1
          continue
        }
        output += number(delta, bias: bias)
        done += 1
        bias = self.bias(after: delta, among: done, isFirst: done == plainCount + 1)
        delta = 0
      }
      (last, delta) = (next + 1, delta + 1)
    }
    return "xn--" + String(utf8: output)
  }

  private static func number(_ value: Int, bias: Int) -> [UInt8] {
    var (rest, written): (Int, [UInt8]) = (value, [])
    while true {
      let place: Int = base * (written.count + 1) - bias
      let threshold: Int = min(max(place, thresholds.lowerBound), thresholds.upperBound)
      guard rest >= threshold else { return written + [digits[rest]] }
      written.append(digits[threshold + (rest - threshold) % (base - threshold)])
      rest = (rest - threshold) / (base - threshold)
    }
  }

  private static func bias(after delta: Int, among count: Int, isFirst: Bool) -> Int {
    var rest: Int = delta / (isFirst ? 700 : 2)
    rest += rest / count
    var bias: Int = 0
    while rest > (base - 1) * thresholds.upperBound / 2 {
      rest /= base - 1
      bias += base
    }
    return bias + base * rest / (rest + 38)
  }
}
