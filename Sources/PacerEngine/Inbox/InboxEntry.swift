import PacerStore
import PacerSystem
import PacerTime

/// One row that the app wrote. Any column may hold anything, so every way to read one checks it.
package struct InboxEntry {
  private static let maximumBytes: Int = Payload.maximumBytes
  private static let maximumKeyBytes: Int = 128
  /// How far ahead of Pacer's clock the app's may be.
  private static let clockTolerance: Span = .minutes(5)
  private static let horizon: Span = .days(3660)
  /// The year 2000. A time written in seconds falls far short of it.
  private static let earliest: Instant = .init(milliseconds: 946_684_800_000)
  /// Up to here a double holds every whole number.
  private static let largestExactReal: Double = 0x1p53

  package let arrival: ArrivalKey
  private let values: [String: SQLValue]
  private let now: Instant

  init(_ row: Row, arrival: ArrivalKey, now: Instant) throws {
    values = try row.untrustedValues(upTo: Self.maximumBytes)
    self.arrival = arrival
    self.now = now
  }

  /// What a request gives in place of a row.
  package init(fields: JSON, now: Instant) {
    let texts: [(String, SQLValue)] = fields.fields.map { ($0.name, .text($0.value.plainText)) }
    values = Dictionary(texts) { _, last in last }
    arrival = ArrivalKey(rawValue: 0)
    self.now = now
  }

  /// Nil if NULL or empty. Drivers differ in how they bind, so 7, 7.0 and '7' all read as `7`.
  package func text(_ column: String) throws -> String? {
    switch values[column] {
    case .text(let text): return text.nonEmpty
    case .integer(let number): return String(number)
    case .real(let number):
      guard abs(number) <= Self.largestExactReal, let whole = Int64(exactly: number) else {
        throw Failure.input(
          "\(column): \(number) is not an exact whole number", remedy: "Write an integer or text.")
      }
      return String(whole)
    default: return nil
    }
  }

  /// Like `text`, for a column that may hold a fraction.
  package func decimal(_ column: String) throws -> String? {
    if case .real(let number) = values[column] { String(number) } else { try text(column) }
  }

  package func value<Value: Parsable>(_ column: String) throws -> Value? {
    try text(column).map { text in try locating(column) { try Value(parsing: text) } }
  }

  package func required<Value: Parsable>(_ column: String) throws -> Value {
    guard let given: Value = try value(column) else {
      throw Failure.input("\(column) is missing", remedy: "Give it a value.")
    }
    return given
  }

  /// Text by which the app marks a repeat.
  package func key(_ column: String) throws -> String? {
    let key: String? = try text(column)
    guard key?.utf8.count ?? 0 <= Self.maximumKeyBytes else {
      throw Failure.input(
        "\(column) is too long", remedy: "Use at most \(Self.maximumKeyBytes) bytes.")
    }
    return key
  }

  /// The day, if the column gives one without a time.
  package func date(_ column: String) throws -> CivilDate? {
    guard try instant(column) != nil, case .text(let text) = values[column],
      case .date(let date) = try StoredTime(parsing: text)
    else { return nil }
    return date
  }

  /// When the reported thing happened: the `at` column, or else now. Never later than now.
  package func time() throws -> Instant {
    min(try instant("at", within: Self.clockTolerance) ?? now, now)
  }

  /// A time that may lie ahead.
  package func instant(_ column: String) throws -> Instant? {
    try instant(column, within: Self.horizon)
  }

  private func instant(_ column: String, within reach: Span) throws -> Instant? {
    let written: String?
    if case .real(let number) = values[column] {
      written = Int64(exactly: number.rounded(.down)).map { String($0) } ?? String(number)
    } else {
      written = try text(column)
    }
    guard let written else { return nil }
    func refusal(_ fault: String) -> Failure {
      .input(
        "\(column): \(written.quoted) \(fault)",
        remedy: "Write Unix time in milliseconds, or text like 2027-01-31T09:30:00Z.")
    }
    // A number is never taken for seconds, so that each has one meaning.
    let isText: Bool = written.dropFirst().contains("-")
    guard
      let time = isText
        ? (try? StoredTime(parsing: written))?.instant(in: .utc)
        : Int64(written).map(Instant.init(milliseconds:))
    else { throw refusal("is not a time") }
    guard time >= Self.earliest else { throw refusal("is before the year 2000, or in seconds") }
    guard time <= now + reach else { throw refusal("is in the future, beyond \(now + reach)") }
    return time
  }
}
