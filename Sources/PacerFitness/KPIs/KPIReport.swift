import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Mails admins the week's figures. Counting holds no write lock, however long it takes.
struct KPIReport: Action {
  static let name: JobName = "kpi-report"

  private let delivery: Delivery

  init(_ delivery: Delivery) { self.delivery = delivery }

  var rehearsal: any Action { self }

  func perform(_ attempt: Attempt) throws -> Outcome {
    let store: Store = try attempt.location.open()
    let end: Instant = attempt.run.scheduledAt
    let figures: JSON = try store.read { try KPIs(upTo: end, in: $0).figures() }.json
    try attempt.checkStop()
    // The key keeps a retry after a crash from mailing the report again.
    try store.write {
      try delivery.alertAdmins(
        MessageKind(Self.name.rawValue), figures, dedupKey: "\(attempt.run.key)", in: $0)
    }
    var outcome: Outcome = .success("reported on the week to \(end)")
    outcome.output = figures.fields.map { "\($0.name): \($0.value.plainText.nonEmpty ?? "-")\n" }
      .joined()
    attempt.show(outcome.output)
    return outcome
  }
}
