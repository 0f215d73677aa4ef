import PacerEngine
import PacerSystem
import PacerTime

/// A type of event, with the sentence that tells of one.
package struct EventKind: Sendable {
  let type: EventType
  /// `{name}` stands for that field of the event's data.
  let words: String
  /// The job that usually records it.
  package let job: JobName?
  /// Whether a second one with the same member and due time is damage.
  let isOncePerDeadline: Bool

  package init(
    _ type: EventType, job: JobName? = nil, oncePerDeadline: Bool = false, _ words: String
  ) {
    self.type = type
    self.words = words
    self.job = job
    isOncePerDeadline = oncePerDeadline
  }
}

/// Puts events into sentences, with their times in one member's zone.
package struct EventWords {
  private let features: FeatureSet
  private let zone: Zone

  package init(of features: FeatureSet, in zone: Zone) {
    self.features = features
    self.zone = zone
  }

  package func sentence(for event: Event) -> String {
    if let firing = event.firingInWords { return firing }
    let pieces: [Substring] = (features.event(event.type)?.words ?? "\(event.type).")
      .split(omittingEmptySubsequences: false) { $0 == "{" || $0 == "}" }
    return pieces.enumerated().map { index, piece in
      index.isMultiple(of: 2) ? String(piece) : text(of: event.data[String(piece)])
    }.joined()
  }

  package func localTime(_ time: Instant) -> String {
    let civil: CivilTime = zone.civilTime(at: time)
    return "\(civil.date) \(civil.time.withoutSeconds)"
  }

  package func bothTimes(_ time: Instant) -> String { "\(time) (\(localTime(time)) in \(zone))" }

  private func text(of value: JSON) -> String {
    if !value.elements.isEmpty { return value.elements.map(text).joined(separator: ", ") }
    // Text that is no time is simply shown as it is.
    guard let text = value.string, text.hasSuffix("Z"), let time = try? Instant(parsing: text)
    else {
      return value.plainText.nonEmpty ?? "none"
    }
    return localTime(time)
  }
}
