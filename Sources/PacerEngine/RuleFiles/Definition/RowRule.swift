import PacerStore
import PacerSystem
import PacerTime

/// A rule file: a deadline on each row of a table, and what happens at it.
package struct RowRule: Sendable {
  enum Source: Sendable {
    case table(String)
    case events([EventPattern])
  }

  package let job: JobName
  let source: Source
  /// The columns that the file names. The table has the last word on the others.
  var key: String?
  var member: String?
  var zone: String?
  /// For a row that has no zone, and no member with one.
  var usualZone: Zone = .utc
  var condition: Condition?
  let timing: Timing
  var backfills: Bool = false
  var policy: RunPolicy = .init()
  var script: Script?
  /// For each row.
  var scriptTimeout: Span = SQLAction.usualTimeout
  var message: RuleMessage?
  /// As in `runs its command`, if it queues a task.
  var task: String?
  package var event: EventType
  /// `path:line` for each key.
  var places: [String: String] = [:]
  /// Differs if the file does in anything that bears on a row.
  var edition: String = ""

  static let parameters: [String] = [":key", ":member", ":due_at", ":now", ":row"]

  /// Leads the failure with the key and its line.
  func blame(_ key: String, for failure: Failure) -> Failure {
    failure.at(key).at(places[key] ?? job.rawValue)
  }

  /// Runs `body`, and blames the key for any failure.
  func blaming<Value>(_ key: String, _ body: () throws -> Value) throws -> Value {
    do {
      return try body()
    } catch let failure as Failure where !failure.isPassing {
      throw blame(key, for: .input(failure.cause, remedy: failure.remedy))
    } catch let error as StoreError where !error.isEnvironmental {
      throw blame(key, for: .input(error.message.printable))
    }
  }
}

/// `Where=`.
struct Condition: Sendable {
  let text: String
  /// Whether it may change with no write to the row, so that only the deadline can tell.
  let looksOutside: Bool

  init(_ written: String) {
    // Double quotes around a whole comparison are the file's, and not a column's.
    let inner: Substring = written.dropFirst().dropLast()
    let isQuoted: Bool =
      written == "\"\(inner)\"" && !inner.contains("\"") && inner.contains(where: "=<>(".contains)
    text = isQuoted ? String(inner) : written
    let lower: String = text.lowercased()
    let words: [Substring] = lower.split { !$0.isLetter && !"_:".contains($0) }
    looksOutside = words.contains("select") || words.contains(":now") || lower.asksSQLiteTheTime
  }

  /// The line break ends any comment in it.
  var sql: SQL { SQL(trusted: "(\(text)\n)") }
}

extension String {
  var asksSQLiteTheTime: Bool {
    ["'now'", "current_time", "current_date", "unixepoch()"].contains(where: lowercased().contains)
  }
}

/// `Message=`.
struct RuleMessage: Sendable {
  let kind: String
  let placeholders: [Placeholder]

  func requireValues(among names: [String]) throws {
    let known: [String] = names + (names.contains("name") ? [] : ["name"])
    guard let missing = placeholders.first(where: { !known.contains($0.name) }) else { return }
    throw Failure.unknown("value", missing.name, among: known).at("\(kind).message")
  }
}

extension RowRule {
  /// As in `2 hours after carts.updated_at, if state = 'open'`.
  package var whenInWords: String {
    let when: String =
      switch source {
      case .table(let table): timing.inWords(of: table)
      case .events(let patterns):
        timing.inWords(after: "each \(patterns.map(\.text).joined(separator: " or ")) event")
      }
    return when + (condition.map { ", if \($0.text)" } ?? "")
  }

  /// As in `sends the message survey and writes the event survey.due`.
  package var whatInWords: String {
    let parts: [String?] = [
      script.map { _ in "runs its SQL" }, message.map { "sends the message \($0.kind)" }, task,
      "writes the event \(event)",
    ]
    return parts.compactMap { $0 }.asEnglishList
  }
}
