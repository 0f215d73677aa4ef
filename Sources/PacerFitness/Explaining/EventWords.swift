import PacerEngine
import PacerSystem
import PacerTime

/// Puts events into sentences, with their times in one member's zone.
package struct EventWords {
  private let zone: Zone

  /// By type of event. `{name}` stands for that field of its data.
  private static let sentences: [String: String] = Dictionary(
    (EmbeddedFiles.all["events.txt"] ?? "").split(separator: "\n").filter { !$0.hasPrefix("#") }
      .compactMap { $0.cut(at: " ").map { ($0.before, $0.after.trimmed) } }
  ) { first, _ in first }

  /// Every type of event that there is.
  package static var types: [EventType] {
    sentences.keys.sorted().map(EventType.init(rawValue:))
      + [.jobFailed, .inboxRejected, "security.suspicious"]
  }

  package init(zone: Zone) { self.zone = zone }

  package func sentence(for event: JSON) -> String {
    let type: String = event["type"].plainText
    let pieces: [Substring] = (Self.sentences[type] ?? "\(type).")
      .split(omittingEmptySubsequences: false) { $0 == "{" || $0 == "}" }
    return pieces.enumerated().map { index, piece in
      index.isMultiple(of: 2) ? String(piece) : text(of: event["data"][String(piece)])
    }.joined()
  }

  package func localTime(_ time: Instant) -> String {
    let civil: CivilTime = zone.civilTime(at: time)
    return "\(civil.date) \(civil.time.withoutSeconds)"
  }

  func bothTimes(_ time: Instant) -> String { "\(time) (\(localTime(time)) in \(zone))" }

  private func text(of value: JSON) -> String {
    // Text that is no time is simply shown as it is.
    guard let text = value.string, text.hasSuffix("Z"), let time = try? Instant(parsing: text)
    else {
      return value.plainText.nonEmpty ?? "none"
    }
    return localTime(time)
  }
}
