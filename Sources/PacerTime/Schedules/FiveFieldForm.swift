import PacerSystem

/// Advice on schedules that are refused because programs or people read them in several ways.
enum FiveFieldForm {
  static let usualAdvice: String =
    "Give minute, hour, day of month, month and weekday, as in 30 2 * * MON-FRI."

  /// A sixth field is the second to Quartz and Spring, and the year to AWS. Seven have both.
  static func advice(forLonger fields: [String]) -> String? {
    guard (6...7).contains(fields.count) else { return nil }
    let isAnyYear: Bool = fields.last == "*"
    let withSecond: String? = fields.count == 6 || isAnyYear ? sound(fields[1...5]) : nil
    let withYear: String? = fields.count == 6 && isAnyYear ? sound(fields[..<5]) : nil
    // These programs disagree on whether Sunday is 0 or 1.
    let forms: [String] = [withSecond, withYear].compactMap { $0 }
    guard !forms.contains(where: { $0.pieces(between: " ").last?.first?.isNumber == true }) else {
      return "Leave out the second or year, and give weekdays by name, since their numbers vary."
    }
    let onTheMinute: String? = fields[0].asDigits == 0 ? withSecond : nil
    let step: Int =
      String(fields[0].trimmingPrefix("*/")).asDigits.flatMap {
        fields[0].hasPrefix("*/") && (1...59).contains($0) ? $0 : nil
      } ?? 30
    let example: String = "a calendar line such as *:*:0/\(step)"
    switch (withSecond, withYear) {
    case (_?, let other?):
      let first: String = onTheMinute ?? example
      return "If the first is the second, write \(first); if the last is the year, \(other)."
    case (_?, nil):
      return onTheMinute.map { "Write \($0)." } ?? "For seconds, write \(example)."
    case (nil, let other): return other.map { "Write \($0)." }
    }
  }

  static func isPhrase(_ words: [String]) -> Bool {
    words.contains { ["every", "each", "at", "once", "twice"].contains($0.lowercased()) }
  }

  static func advice(forPhrase words: [String]) -> String {
    let lower: [String] = words.map { $0.lowercased() }.filter { $0 != "every" && $0 != "each" }
    let halves: [ArraySlice<String>] = lower.split(separator: "at")
    let form: String? =
      halves.count == 2 ? timed(on: Array(halves[0]), at: halves[1].joined()) : rhythm(lower)
    return form.map { "Write \($0)." } ?? usualAdvice
  }

  private static func sound(_ fields: ArraySlice<String>) -> String? {
    guard case .success = Result(catching: { try Cron(fields: Array(fields)) }) else { return nil }
    return fields.map { $0 == "?" ? "*" : $0 }.joined(separator: " ")
  }

  /// `5 minutes`, `hour`. Only a step that divides its hour or day evenly keeps the rhythm.
  private static func rhythm(_ words: [String]) -> String? {
    guard words.count <= 2, let unit = words.last,
      let count = words.count == 1 ? 1 : words[0].asDigits, count > 0
    else { return nil }
    let step: String = count == 1 ? "*" : "*/\(count)"
    if ["minute", "minutes", "min", "mins"].contains(unit), count < 60, 60 % count == 0 {
      return "\(step) * * * *"
    }
    return ["hour", "hours"].contains(unit) && count < 24 && 24 % count == 0
      ? "0 \(step) * * *" : nil
  }

  private static func timed(on day: [String], at time: String) -> String? {
    let others: [String: String] = ["day": "*", "daily": "*", "weekday": "MON-FRI"]
    guard day.count == 1, let (hour, minute) = clock(time),
      let weekday = others[day[0]]
        ?? Cron.weekdayNumber(day[0]).map({ _ in day[0].prefix(3).uppercased() })
    else { return nil }
    return "\(minute) \(hour) * * \(weekday)"
  }

  /// Nil also for a time such as `9` or `2:30`, which may be before or after noon.
  private static func clock(_ text: String) -> (hour: Int, minute: Int)? {
    if let hour = ["midnight": 0, "noon": 12][text] { return (hour, 0) }
    let half: Int? = text.hasSuffix("am") ? 0 : text.hasSuffix("pm") ? 12 : nil
    let digits = String(text.dropLast(half == nil ? 0 : 2))
    let (hours, minutes): (String, String) = digits.cut(at: ":") ?? (digits, "0")
    guard let hour = hours.asDigits, let minute = minutes.asDigits, hour < 24, minute < 60 else {
      return nil
    }
    if let half { return (1...12).contains(hour) ? (hour % 12 + half, minute) : nil }
    return hour > 12 || hours.hasPrefix("0") ? (hour, minute) : nil
  }
}
