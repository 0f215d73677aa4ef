import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Delivery {
  /// In `NotifyTo=`, all whom `alertAdmins` reaches.
  package static let everyAdmin: String = "admins"

  private struct Addressee: Hashable {
    let channel: Channel
    let address: String
  }

  /// Queues a message for every admin: those in the store, and those in the settings.
  package func alertAdmins(
    _ kind: MessageKind, _ values: JSON, dedupKey: String? = nil, in db: Transaction
  ) throws {
    try alert(admins(in: db), kind, values, dedupKey: dedupKey, in: db)
  }

  package func hasAdmins(in db: Transaction) throws -> Bool { try !admins(in: db).isEmpty }

  private func alert(
    _ addressees: [Addressee], _ kind: MessageKind, _ values: JSON, dedupKey: String? = nil,
    in db: Transaction
  ) throws {
    for addressee in Set(addressees).sorted(by: { $0.address < $1.address }) {
      let message = Message(
        kind, to: nil, channel: addressee.channel, address: addressee.address, values: values,
        dedupKey: dedupKey)
      try outbox.queue(message, in: db)
    }
  }

  private func admins(in db: Transaction) throws -> [Addressee] {
    var addresses: [EmailAddress] = settings.adminAddresses
    switch try db.isolating({ try check.adminAddresses(in: db) }) {
    case .success(let stored): addresses += stored
    case .failure(let error): db.log.error("cannot list the admins to alert", ["error": "\(error)"])
    }
    return addresses.map { Addressee(channel: .email, address: $0.description) }
      + settings.subscribers.filter(\.getsAlerts).map {
        Addressee(channel: .webhook, address: $0.name)
      }
  }

  /// Nil for the admins.
  private func addressee(named name: String) throws -> Addressee? {
    guard name.lowercased() != Self.everyAdmin else { return nil }
    guard !name.contains("/") else {
      throw Failure.input(
        "it takes no URL", remedy: "Put that in a [Subscriber NAME] section, and give its name.")
    }
    guard
      name.contains("@") || settings.subscribers.contains(where: { $0.name == name.lowercased() })
    else {
      let names: [String] = settings.subscribers.map(\.name) + [Self.everyAdmin]
      throw Failure.input(
        "there is no subscriber \(name.quoted)",
        remedy: nearestName(to: name, among: names).map { "Did you mean '\($0)'?" }
          ?? "Give a whole email address, admins, or the name of a [Subscriber NAME] section.")
    }
    return try name.contains("@")
      ? Addressee(channel: .email, address: EmailAddress(parsing: name).description)
      : Addressee(channel: .webhook, address: name.lowercased())
  }
}

extension Delivery: AlertCarrier {
  package func check(recipient: String) throws { _ = try addressee(named: recipient) }

  package func queue(_ alert: JobAlert, in db: Transaction) throws {
    let word: String =
      switch alert.subject {
      case .trouble(let trouble): trouble.rawValue
      case .recovery: "recovered"
      case .output: "output"
      }
    // A file that was set aside may name someone unknown, and then the admins are told instead.
    let named: [Addressee?] = alert.recipients.map { try? addressee(named: $0) }
    let others: [Addressee] = try named.isEmpty || named.contains(nil) ? admins(in: db) : []
    try self.alert(
      named.compactMap { $0 } + others, MessageKind("job-\(word)", isSecurity: true), alert.values,
      in: db)
  }
}
