import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension MessageKind {
  package static let jobFailed: MessageKind = .init("job-failed", isSecurity: true)
}

extension Delivery {
  /// Queues a message for every admin: those in the store, and those in the settings.
  package func alertAdmins(
    _ kind: MessageKind, _ values: JSON, dedupKey: String? = nil, in db: Transaction
  ) throws {
    for address in try Set(admins(in: db).map(\.description)).sorted() {
      let message = Message(
        kind, to: nil, address: address, values: values,
        dedupKey: dedupKey)
      try outbox.queue(message, in: db)
    }
  }

  /// At most once an hour for each job, so that a thousand failing tasks are one mail.
  package func alertAdmins(ofFailed run: Run, result: String, in db: Transaction) throws {
    let values: JSON = [
      "job": run.job, "run": run.key.description, "result": result, "scheduled_at": run.scheduledAt,
    ]
    try alertAdmins(.jobFailed, values, dedupKey: "\(run.job) \(db.now.unixSeconds / 3600)", in: db)
  }

  private func admins(in db: Transaction) throws -> [EmailAddress] {
    switch try db.isolating({ try check.adminAddresses(in: db) }) {
    case .success(let addresses): return addresses + settings.adminAddresses
    case .failure(let error):
      db.log.error("cannot list the admins to alert", ["error": "\(error)"])
      return settings.adminAddresses
    }
  }
}
