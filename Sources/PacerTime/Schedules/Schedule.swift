import PacerSystem

/// When a job runs: a cron expression as Debian reads it, a macro like `@daily`, or `@every 90s`.
package struct Schedule: Hashable, Sendable, CustomStringConvertible, JSONValue {
  private enum Rule: Hashable {
    case cron(Cron)
    case every(Span)
  }

  private static let longestText: Int = 1000
  private static let macros: [String: String] = [
    "@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
  ]

  /// The text it was read from, with single spaces.
  package let description: String
  private let rule: Rule

  /// The first run later than `instant`, or nil if there is none.
  package func next(after instant: Instant, in zone: Zone) -> Instant? {
    switch rule {
    case .cron(let cron):
      return cron.next(after: instant, in: zone)
    case .every(let interval):
      // Counting from the Unix epoch keeps the rhythm through restarts.
      let passed: Int = Int(instant.milliseconds).floored(by: Int(interval.milliseconds))
      let sinceEpoch: Span = interval * (passed + 1)
      let next = Instant(milliseconds: sinceEpoch.milliseconds)
      return next.milliseconds == sinceEpoch.milliseconds ? next : nil
    }
  }

  /// Whether it names times of day, each of which runs once whatever the clocks do.
  package var isFixedTime: Bool {
    if case .cron(let cron) = rule { cron.isFixedTime } else { false }
  }

  /// As in `at 02:30 on Monday to Friday`.
  package var inWords: String {
    switch rule {
    case .cron(let cron):
      return cron.inWords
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
    rule = try locating("schedule \(text.quoted)") { try Self.rule(from: words) }
  }

  private static func rule(from words: [String]) throws -> Rule {
    guard let macro = words.first?.lowercased(), macro.hasPrefix("@") else {
      return .cron(try Cron(fields: words))
    }
    if macro == "@every" {
      let interval = try Span(parsing: words.dropFirst().joined(separator: " "))
      guard interval >= .seconds(1) else {
        throw Failure.input("the interval is too short", remedy: "Use 1s or more.")
      }
      return .every(interval)
    }
    guard let expression = macros[macro] else {
      throw Failure.unknown("macro", macro, among: macros.keys.sorted() + ["@every"])
    }
    guard words.count == 1 else {
      throw Failure.input(
        "\(macro) takes nothing after it", remedy: "For another time, use five fields: 30 2 * * *.")
    }
    return .cron(try Cron(fields: expression.split(separator: " ").map(String.init)))
  }
}
