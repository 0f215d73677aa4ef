import PacerStore
import PacerSystem
import PacerTime

/// When a rule's deadlines fall.
enum Timing: Sendable {
  case anchored(Due, at: TimeOfDay?, every: Recurrence?)
  case scheduled(Schedule)

  /// `Due=`, or an event's `due_at` with `Delay=`.
  struct Due: Sendable {
    let column: String
    let offset: Span
  }

  init(_ job: SettingsSection, of source: RowRule.Source) throws {
    let due: Due
    if case .events = source {
      for key in ["Due", "Schedule"] {
        try job.refuse(key, "an event is due Delay= after its time")
      }
      due = Due(column: "due_at", offset: try job.value("Delay", default: .zero))
    } else {
      try job.refuse("Delay", "it goes with On=, and Due= takes a span, as in updated_at + 2h")
      if let schedule: Schedule = try job.optional("Schedule") {
        for key in ["Due", "At", "Every", "Backfill"] {
          try job.refuse(key, "it does not go with Schedule=")
        }
        if schedule.isAtBoot || schedule.zone != nil {
          try job.refuse("Schedule", "a rule's has times alone, and TimeZone= or Zone= its zone")
        }
        self = .scheduled(schedule)
        return
      }
      guard let given = try Due(job) else {
        throw Failure.input("the rule has no time", remedy: "Add Due= or Schedule=.")
          .at(job.place(of: "Table"))
      }
      due = given
    }
    self = .anchored(due, at: try job.optional("At"), every: try job.optional("Every"))
  }

  var column: String? { if case .anchored(let due, _, _) = self { due.column } else { nil } }

  /// What numbers its repeats. Nil if it has none.
  var rhythm: String? {
    switch self {
    case .anchored(_, _, let every): every?.description
    case .scheduled(let schedule): schedule.description
    }
  }

  var repeats: Bool { if case .anchored(_, _, nil) = self { false } else { true } }

  /// A bare date needs one too.
  var needsZone: Bool { if case .anchored(_, nil, nil) = self { false } else { true } }

  func inWords(of table: String) -> String {
    guard case .scheduled(let schedule) = self else {
      return inWords(after: "\(table).\(column ?? "")")
    }
    return "\(schedule.inWords), local time, for each row of \(table)"
  }

  func inWords(after anchor: String) -> String {
    guard case .anchored(let due, let at, let every) = self else { return "" }
    let start: String =
      due.offset == .zero
      ? anchor : "\(due.offset.inWords) \(due.offset < .zero ? "before" : "after") \(anchor)"
    let first: String =
      at.map { "at the first \($0) local time from \(start)" }
      ?? (due.offset == .zero ? "at \(start)" : start)
    return first + (every.map { ", then every \($0)" } ?? "")
  }
}

extension Timing.Due: Parsable {
  /// Quotes around the whole value are either the file's, or those of a column's name.
  fileprivate init?(_ job: SettingsSection) throws {
    do {
      guard let due: Self = try job.optional("Due") else { return nil }
      self = due
    } catch {
      guard let text = try job.verbatim("Due"), text.first == "\"", text.last == "\"",
        !text.contains(where: Self.signs.contains)
      else { throw error }
      try self.init(parsing: text)
    }
  }

  /// `updated_at`, `updated_at + 2h` or `"ends on" - 3d`.
  init(parsing text: String) throws {
    var (name, rest): (String, Substring)
    if let quote = text.first, "\"`".contains(quote), let parts = text.dropFirst().cut(at: quote) {
      (name, rest) = (parts.before, parts.after[...])
    } else {
      let word: Substring = text.prefix { !$0.isWhitespace && !Self.signs.contains($0) }
      (name, rest) = (String(word), text.dropFirst(word.count))
    }
    rest = rest.drop(while: \.isWhitespace)
    guard !name.isEmpty, rest.first.map(Self.signs.contains) ?? true else {
      throw Failure.input(
        "\(text.quoted) is not a column and a span", remedy: "Write it like updated_at + 2h.")
    }
    let span: Span = rest.isEmpty ? .zero : try Span(parsing: rest.dropFirst().trimmed)
    self.init(column: name, offset: rest.first == "+" ? span : .zero - span)
  }

  /// With what a word processor makes of a minus.
  private static let signs: String = "+-−–"
}
