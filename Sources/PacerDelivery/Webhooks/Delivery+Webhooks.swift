import PacerEngine
import PacerStore
import PacerSystem

extension Delivery {
  package var webhooks: Webhooks { Webhooks(subscribers: settings.subscribers, outbox: outbox) }

  package func enrolment(in store: Store) -> any Activity { Enrolment(self, in: store) }

  /// Nil for the routes of the other channels.
  func subscriberTransport(for route: Route) -> Transport? {
    guard let subscriber = settings.subscribers.first(where: { $0.route == route }) else {
      return nil
    }
    if let bar = bar(to: subscriber.url) {
      return FolderProvider.transport(
        folder, sender: settings.sender,
        note: "as .json files, since \(bar)")
    }
    return Transport(
      name: "webhook", summary: "posted to \(subscriber.shownURL)", limits: subscriber.limits
    ) {
      SubscriberProvider(subscriber: subscriber, client: try HTTPClient())
    }
  }
}

extension DispatchBatch {
  /// The endpoint has said that it is gone. Its events wait until an admin enables it again.
  func disableSubscriber(of completion: Completion) throws {
    let claim: Claim = completion.claim
    try postpone(claim.message.key, until: db.now, because: completion.answer)
    guard try db.subscribers.disable(claim.route) else { return }
    let values: JSON = ["subscriber": claim.recipient.address, "answer": completion.answer]
    db.log.error("subscriber disabled", values)
    try delivery.alertAdmins(.webhookDisabled, values, in: db)
  }
}

extension Wording {
  /// What stands for an event in a chat, or where a sandbox writes it to a folder.
  init(event: EventBody) throws {
    self.init(
      pack: try LanguagePack(.en, files: []), subject: event.type.rawValue, short: event.json.text,
      passage: Passage(),
      button: nil, brand: nil)
  }
}
