import PacerDelivery
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

struct TestSendCommand: Command {
  private static let failover: Option = .init("failover", help: "Use the channel's second provider")
  private static let wait: Option = .init(
    "wait", "DURATION", help: "How long to wait for a receipt (default 20s)")

  let manual: Manual = .init(
    name: "outbox test", operands: ["ADDRESS"],
    summary: "Send a real test message, and print the provider's answer",
    details: """
      It goes straight to the provider, not through the queue, and its success ends a pause. With
      Twilio and Expo it then waits for the receipt, which shows whether it really arrived.
      If the settings name a credential that only the service has, the daemon sends it.
      """,
    options: [.channel, .locale, failover, wait, .here],
    examples: [
      "pacer outbox test you@example.com", "pacer outbox test +201001234567 --channel whatsapp",
    ])

  func run(_ call: Call) throws {
    let channel: Channel = try call.arguments.value(.channel) ?? Channel(suiting: call.operands[0])
    let address: String = try channel.address(from: call.operands[0])
    let configuration = try Configuration(call.arguments)
    if !configuration.withheld.isEmpty {
      try call.delegate(manual, under: configuration, stoppingOn: Signals())
      try configuration.requireCredentials()
    }
    let runtime: Runtime = try call.open(under: configuration)
    let recipient = Recipient(address: address, language: try call.language(in: runtime) ?? .en)
    let trial: Trial = try runtime.product.delivery.sendTest(
      on: channel, byFailover: call.arguments.has(Self.failover), to: recipient,
      patience: call.arguments.value(Self.wait) ?? .seconds(20), in: runtime.store)
    if call.wantsJSON { try Output.line(trial.json.text) }
    guard trial.isSent else {
      throw Failure.work(
        "not \(trial.receipt == nil ? "sent" : "delivered"): \(trial.answer.printable)",
        remedy: "Check the channel's settings.")
    }
    if !call.wantsJSON { try Output.line("Sent: \(trial.answer.printable)") }
  }
}

struct PreviewCommand: Command {
  private static let values: Option = .init("values", "JSON", help: "Values for the placeholders")
  private static let html: Option = .init("html", help: "Print the mail as HTML")

  let manual: Manual = .init(
    name: "outbox preview", operands: ["KIND"],
    summary: "Show the words of a kind of message, or of a queued one by its id",
    details: "A value that is not given shows as a stand-in. Links and codes always do.",
    options: [.locale, .member, values, html],
    examples: [
      "pacer outbox preview password-reset --locale ar", "pacer outbox preview 42",
      "pacer outbox preview welcome --html",
    ])

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let wording: Wording = try runtime.read { scope in
      let queued: QueuedMessage? = try Int64(call.operands[0]).flatMap {
        try scope.db.outbox.message(MessageKey(rawValue: $0))
      }
      let named: String? = try call.arguments.value(.member)
      let member: Member? = try (named.map(scope.members.lookUp) ?? queued?.subject).map(
        scope.members.get)
      var recipient = Recipient(
        address: "", name: member?.name,
        language: try call.language(in: runtime) ?? member?.language ?? .en,
        zone: member?.zone ?? .utc)
      if let queued, let notice = scope.app.features.notice(named: queued.kind) {
        recipient.particulars = try notice.particulars(
          of: queued.values, in: recipient.language, scope)
      }
      return try runtime.product.delivery.preview(
        of: queued?.textKind ?? call.operands[0],
        values: (queued?.values ?? [:]).merging(call.arguments.value(Self.values) ?? [:]),
        for: recipient, at: scope.db.now)
    }
    if call.arguments.has(Self.html) {
      let html: String = wording.html(unsubscribeLink: nil)
      return try call.show(["html": html] as JSON, orText: Self.printable(html))
    }
    try call.show(
      [
        "locale": wording.language.rawValue, "subject": wording.subject, "body": wording.body,
        "short": wording.short,
      ] as JSON,
      orText: Self.printable("Subject: \(wording.subject)\n\n\(wording.body)"))
  }

  private static func printable(_ text: String) -> String {
    text.split(separator: "\n", omittingEmptySubsequences: false).map(\.printable)
      .joined(separator: "\n")
  }
}
