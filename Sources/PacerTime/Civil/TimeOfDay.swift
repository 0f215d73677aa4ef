import PacerSystem

/// What a 24-hour clock shows, to the second.
package struct TimeOfDay: Hashable, Comparable, Sendable {
  package static let midnight: TimeOfDay = .init(secondsSinceMidnight: 0)

  let secondsSinceMidnight: Int

  /// Wraps around midnight in either direction.
  package init(minutesSinceMidnight: Int) {
    self.init(secondsSinceMidnight: minutesSinceMidnight.modulo(1440) * 60)
  }

  package init?(hour: Int, minute: Int, second: Int = 0) {
    guard (0..<24).contains(hour), (0..<60).contains(minute), (0..<60).contains(second) else {
      return nil
    }
    self.init(secondsSinceMidnight: hour * 3600 + minute * 60 + second)
  }

  init(secondsSinceMidnight: Int) {
    self.secondsSinceMidnight = secondsSinceMidnight.modulo(86_400)
  }

  package var hour: Int { secondsSinceMidnight / 3600 }
  package var minute: Int { minutesSinceMidnight % 60 }
  package var second: Int { secondsSinceMidnight % 60 }
  package var minutesSinceMidnight: Int { secondsSinceMidnight / 60 }

  package static func < (left: TimeOfDay, right: TimeOfDay) -> Bool {
    left.secondsSinceMidnight < right.secondsSinceMidnight
  }
}

extension TimeOfDay: JSONText {
  package init(parsing text: String) throws {
    var cursor = TextCursor(text.trimmed)
    guard let time = cursor.timeOfDay()?.time, cursor.isAtEnd else {
      throw Failure.input(
        "\(text.quoted) is not a time of day",
        remedy: "Use the 24-hour clock, from 00:00 to 23:59.")
    }
    self = time
  }

  /// With seconds only when they are not zero.
  package var description: String { second == 0 ? withoutSeconds : withSeconds }

  package static var schema: Schema { .string(example: "18:00") }

  package var withoutSeconds: String { "\(hour.padded(to: 2)):\(minute.padded(to: 2))" }
  var withSeconds: String { "\(withoutSeconds):\(second.padded(to: 2))" }
}

extension TextCursor {
  mutating func timeOfDay() -> (time: TimeOfDay, hasSeconds: Bool)? {
    guard let hour = number(digits: 1...2), skip(":"), let minute = number(digits: 2...2) else {
      return nil
    }
    let hasSeconds: Bool = skip(":")
    guard let second = hasSeconds ? number(digits: 2...2) : 0 else { return nil }
    return TimeOfDay(hour: hour, minute: minute, second: second).map { ($0, hasSeconds) }
  }
}
