import PacerSystem

private struct Unit {
  let symbol: String
  let noun: String
  let abbreviation: String
  let milliseconds: Int

  static let week: Unit = .init("w", "week", "wk", .days(7))

  /// The units that are written, largest first. Weeks are only read.
  static let written: [Unit] = [
    Unit("d", "day", "day", .days(1)),
    Unit("h", "hour", "hr", .hours(1)),
    Unit("m", "minute", "min", .minutes(1)),
    Unit("s", "second", "sec", .seconds(1)),
    Unit("ms", "millisecond", "msec", .milliseconds(1)),
  ]

  init(_ symbol: String, _ noun: String, _ abbreviation: String, _ length: Span) {
    self.symbol = symbol
    self.noun = noun
    self.abbreviation = abbreviation
    milliseconds = Int(length.milliseconds)
  }

  static func named(_ word: String) -> Unit? {
    (written + [week]).first {
      [$0.symbol, $0.noun, $0.noun + "s", $0.abbreviation, $0.abbreviation + "s"].contains(word)
    }
  }
}

extension Span: CustomStringConvertible, JSONValue {
  /// Exact, as in `1h30m`.
  package var description: String {
    let text: String = parts.map { "\($0.count)\($0.unit.symbol)" }.joined()
    return (self < .zero ? "-" : "") + (text.nonEmpty ?? "0s")
  }

  package var json: JSON { .string(description) }

  /// To the nearest of its two largest units, as in `3d4h`.
  package var rounded: String {
    guard let largest = parts.first?.unit,
      let step = Unit.written.first(where: { $0.milliseconds < largest.milliseconds })?.milliseconds
    else { return description }
    let half: Int = self < .zero ? -step / 2 : step / 2
    return Span.milliseconds(Int(milliseconds).saturatingSum(half) / step * step).description
  }

  /// As in `1 hour and 30 minutes`, without a sign.
  package var inWords: String { parts.map { $0.count.counting($0.unit.noun) }.asEnglishList }

  private var parts: [(count: Int, unit: Unit)] {
    var rest = Int(milliseconds)
    return Unit.written.compactMap { unit in
      let count: Int = abs(rest / unit.milliseconds)
      rest %= unit.milliseconds
      return count == 0 ? nil : (count, unit)
    }
  }
}

extension Span: Parsable {
  /// Numbers with units, such as `90s`, `1h30m`, `1.5h` or `2 hours`. Only `0` needs no unit.
  package init(parsing text: String) throws {
    func refusal(_ reason: String) -> Failure {
      .input("\(text.quoted) \(reason)", remedy: "Write it like 90s, 15m, 1h30m or 7d.")
    }
    var total: Span = .zero
    var cursor = TextCursor(text.trimmed == "0" ? "0s" : text.trimmed)
    guard !cursor.skip("-") else { throw refusal("is a negative length of time") }
    repeat {
      guard let count = cursor.number(digits: 1...18),
        let billionths = cursor.skip(".") ? cursor.billionths() : 0
      else { throw refusal("is not a length of time") }
      cursor.skipSpaces()
      let word: String = cursor.letters()
      guard !word.isEmpty || !cursor.isAtEnd else { throw refusal("has a number without a unit") }
      // In systemd's files a capital M is a month.
      guard word != "M" else { throw refusal("could mean minutes or months") }
      guard let unit = Unit.named(word.lowercased()) else {
        throw refusal("is not a length of time in ms, s, m, h, d or w")
      }
      let fraction: Span = .milliseconds(unit.milliseconds * billionths / 1_000_000_000)
      total = total + .milliseconds(unit.milliseconds) * count + fraction
      cursor.skipSpaces()
    } while !cursor.isAtEnd
    guard total <= Instant.latest - Instant.earliest else { throw refusal("is over 9,999 years") }
    self = total
  }
}
