import PacerSystem
import PacerTime

/// The pauses in force at one moment. One without an end has `.latest`.
package struct Pauses {
  package internal(set) var byName: [JobName: Instant] = [:]
  /// It names no job, so it covers those that only another process has a file for.
  package internal(set) var endForAll: Instant?
  /// The jobs that were resumed by name during the pause of all.
  var spared: Set<JobName> = []

  /// Nil if the job is not paused.
  package func end(of job: JobName) -> Instant? {
    guard let endForAll, !spared.contains(job) else { return byName[job] }
    return max(endForAll, byName[job] ?? .earliest)
  }

  package func contains(_ job: JobName) -> Bool { end(of: job) != nil }

  var nextEnd: Instant? {
    (byName.values + [endForAll ?? .latest]).filter { $0 < .latest }.min()
  }
}

/// When a pause is to end: at a time, or after a while.
package enum PauseEnd: Parsable {
  case at(Instant)
  case after(Span)

  /// A date has a dash, and a length of time has none.
  package init(parsing text: String) throws {
    guard text.contains("-") || text.first?.isNumber == true && !text.contains(":") else {
      throw Failure.input(
        "\(text.quoted) is neither a date nor a length of time",
        remedy: "Write one such as 2027-01-31T10:00Z, or 2h.")
    }
    self = try text.contains("-") ? .at(Instant(parsing: text)) : .after(Span(parsing: text))
  }

  package func time(from now: Instant) -> Instant {
    switch self {
    case .at(let time): time
    case .after(let span): now + span
    }
  }
}
