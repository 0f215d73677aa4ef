import PacerSystem

/// When a job runs: a cron expression as Debian reads it, a calendar line as systemd reads it, a
/// macro like `@daily`, or `@every 90s`.
package struct Schedule: Hashable, Sendable, CustomStringConvertible, JSONValue {
  private enum Rule: Hashable {
    case cron(Cron)
    case every(Span)
    case once(Instant)
    case atBoot
  }

  private static let longestText: Int = 1000
  private static let macros: [String: String] = [
    "@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
  ]

  /// The text it was read from, with single spaces.
  package let description: String
  /// The zone that it names itself, which overrules any other.
  package let zone: Zone?
  private let rule: Rule

  /// The first run later than `instant`, or nil if there is none.
  package func next(after instant: Instant, in zone: Zone) -> Instant? {
    switch rule {
    case .cron(let cron):
      return cron.next(after: instant, in: self.zone ?? zone)
    case .once(let time): return time > instant ? time : nil
    case .atBoot: return nil
    case .every(let interval):
      // Counting from the Unix epoch keeps the rhythm through restarts.
      let passed: Int = Int(instant.milliseconds).floored(by: Int(interval.milliseconds))
      let sinceEpoch: Span = interval * (passed + 1)
      let next = Instant(milliseconds: sinceEpoch.milliseconds)
      return next.milliseconds == sinceEpoch.milliseconds ? next : nil
    }
  }

  package var isAtBoot: Bool { rule == .atBoot }

  /// Whether it names times of day, each of which runs once whatever the clocks do.
  package var isFixedTime: Bool {
    if case .cron(let cron) = rule { cron.isFixedTime } else { false }
  }

  /// As in `at 02:30 on Monday to Friday`.
  package var inWords: String {
    switch rule {
    case .cron(let cron):
      return cron.inWords
    case .once(let time): return "at \(time)"
    case .atBoot: return "at boot"
    case .every(let interval):
      let words: [Substring] = interval.inWords.split(separator: " ")
      let isOneUnit: Bool = words.count == 2 && words.first == "1"
      return "every " + words.dropFirst(isOneUnit ? 1 : 0).joined(separator: " ")
    }
  }

  package var json: JSON { .string(description) }
}

extension Schedule: Parsable {
  package init(parsing text: String) throws {
    guard text.utf8.count <= Self.longestText else {
      throw Failure.input(
        "schedule \(text.quoted) is longer than \(Self.longestText.counting("byte"))",
        remedy: "Use ranges and steps, such as 0-30/5.")
    }
    let words: [String] = text.split(whereSeparator: \.isWhitespace).map(String.init)
    description = words.joined(separator: " ")
    (rule, zone) = try locating("schedule \(text.quoted)") { try Self.zonedRule(from: words) }
  }

  private static func zonedRule(from words: [String]) throws -> (Rule, Zone?) {
    if let (name, zone) = words.first?.cut(at: "="), ["CRON_TZ", "TZ"].contains(name.uppercased()) {
      return (try rule(from: Array(words.dropFirst())), try Zone(parsing: zone))
    }
    guard words.count > 1, isCalendar(words), let last = words.last, last.first?.isLetter == true,
      Cron.weekdayNumber(String(last.prefix { $0.isLetter })) == nil
    else { return (try rule(from: words), nil) }
    return (try rule(from: words.dropLast()), try Zone(parsing: last))
  }

  /// No word of a calendar line is a bare number or star, as some field of cron's always is.
  private static func isCalendar(_ words: [String]) -> Bool {
    (1...4).contains(words.count) && !words[0].hasPrefix("@") && !FiveFieldForm.isPhrase(words)
      && (words.contains { $0.contains(":") }
        || words.allSatisfy { word in word.contains { $0.isLetter || "-~".contains($0) } })
  }

  private static func rule(from words: [String]) throws -> Rule {
    guard let macro = words.first?.lowercased(), macro.hasPrefix("@") else {
      guard !FiveFieldForm.isPhrase(words) else {
        throw Failure.input("phrases are not read", remedy: FiveFieldForm.advice(forPhrase: words))
      }
      return .cron(try isCalendar(words) ? Cron(calendar: words) : Cron(fields: words))
    }
    if words.count == 1, let seconds = String(macro.dropFirst()).asDigits,
      seconds <= Instant.latest.seconds
    {
      return .once(Instant(seconds: seconds))
    }
    if macro == "@every" {
      let interval = try Span(parsing: words.dropFirst().joined(separator: " "))
      guard interval >= .seconds(1) else {
        throw Failure.input("the interval is too short", remedy: "Use 1s or more.")
      }
      return .every(interval)
    }
    guard macro == "@reboot" || macros[macro] != nil else {
      throw Failure.unknown("macro", macro, among: macros.keys.sorted() + ["@every", "@reboot"])
    }
    guard words.count == 1 else {
      throw Failure.input(
        "\(macro) takes nothing after it", remedy: "For another time, use five fields: 30 2 * * *.")
    }
    return try macros[macro].map { .cron(try Cron(fields: $0.pieces(between: " "))) } ?? .atBoot
  }
}
