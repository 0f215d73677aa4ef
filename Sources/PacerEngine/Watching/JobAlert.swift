import PacerStore
import PacerSystem

/// What can go wrong with a job. Each lasts until the job next succeeds.
package enum Trouble: String, Choice, Storable {
  case failed, missed, slow, stale

  package static let noun: String = "trouble"

  var event: EventType { EventType(rawValue: "job.\(rawValue)") }
}

/// Something to tell people about a job.
package struct JobAlert {
  package enum Subject {
    case trouble(Trouble)
    case recovery, output
  }

  package let subject: Subject
  /// As `NotifyTo=` gives them. None for the admins.
  package let recipients: [String]
  package let values: JSON
}

/// Whoever carries alerts, since the engine sends nothing itself.
package protocol AlertCarrier: Sendable {
  /// Throws unless alerts can be addressed so.
  func check(recipient: String) throws
  /// In the commit that records the cause.
  func queue(_ alert: JobAlert, in db: Transaction) throws
}
