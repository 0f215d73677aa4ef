import PacerDelivery
import PacerFitness
import PacerStore
import PacerSystem

extension Option {
  static let channel: Option = .init(
    "channel", "NAME", help: "email, sms, whatsapp, push, webhook")
  fileprivate static let kind: Option = .init("kind", "KIND", help: "Only this kind of message")
  fileprivate static let state: Option = .init("state", "STATE", help: "waiting, sent, dead, ...")
  fileprivate static let all: Option = .init("all", help: "Every message that the options match")
}

extension Call {
  fileprivate func messageFilter(in runtime: Runtime) throws -> MessageFilter {
    MessageFilter(
      state: try arguments.value(.state), channel: try arguments.value(.channel),
      kind: try arguments.value(.kind), subject: try member(in: runtime))
  }

  /// Empty for `--all`.
  fileprivate func namedMessages(in runtime: Runtime) throws -> [MessageKey] {
    let keys: [MessageKey] = try Set(operands.map(MessageKey.init(parsing:))).sorted()
    guard keys.isEmpty == arguments.has(.all) else {
      throw Failure.input("which messages is unclear", remedy: "Give either their ids or --all.")
    }
    var filter: MessageFilter = try messageFilter(in: runtime)
    for key in keys {
      filter.key = key
      try runtime.store.read { db in
        _ = try db.outbox.detail(of: key)
        guard try db.outbox.page(matching: filter, limit: 1).isEmpty else { return }
        throw Failure.input(
          "message \(key) does not match the options", remedy: "See 'pacer outbox show \(key)'.")
      }
    }
    return keys
  }

  /// Repairs the messages named, or with `--all` those that match.
  fileprivate func repairMessages(
    usually state: MessageState, matching: (OutboxRepairs, MessageFilter) throws -> Int,
    named: (OutboxRepairs, [MessageKey]) throws -> Void
  ) throws -> Int {
    let runtime: Runtime = try open()
    let keys: [MessageKey] = try namedMessages(in: runtime)
    let repairs = OutboxRepairs(runtime.store, by: actor)
    var filter: MessageFilter = try messageFilter(in: runtime)
    filter.state = filter.state ?? state
    guard !keys.isEmpty else { return try matching(repairs, filter) }
    try named(repairs, keys)
    return keys.count
  }
}

struct ListOutboxCommand: Command {
  let manual: Manual

  init(name: String) {
    manual = Manual(
      name: name, summary: "List messages, newest first",
      options: [.state, .channel, .kind, .member, .limit],
      examples: ["pacer \(name) --state dead", "pacer \(name) --member layla@example.com"])
  }

  private static let table: Table<MessageSummary> = .init(
    [
      "id": \.id, "kind": \.kind, "channel": \.channel, "member": \.member, "state": \.state,
      "created": \.createdAt, "attempts": \.attempts, "to": \.sentTo, "result": \.result,
    ],
    whenEmpty: "No messages.")

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let filter: MessageFilter = try call.messageFilter(in: runtime)
    let limit: Int = try call.limit(default: 50)
    try call.show(
      runtime.store.read { try $0.outbox.page(matching: filter, limit: limit) }, as: Self.table)
  }
}

struct ShowMessageCommand: Command {
  let manual: Manual = .init(
    name: "outbox show", operands: ["ID"],
    summary: "Show one message, with every attempt and the provider's answer",
    details: "Links and codes are never shown.",
    examples: ["pacer outbox show 42"])

  func run(_ call: Call) throws {
    let key = try MessageKey(parsing: call.operands[0])
    try call.show(details: call.open().store.read { try $0.outbox.detail(of: key) })
  }
}

struct RetryMessagesCommand: Command {
  let manual: Manual = .init(
    name: "outbox retry", operands: ["[ID...]"],
    summary: "Send dead letters again, or waiting messages now",
    details: """
      --all takes dead letters unless --state says otherwise. One that carried a link or a code
      cannot be retried, because that was erased: see 'pacer outbox resend'.
      """,
    options: [.all, .state, .channel, .kind, .member],
    examples: ["pacer outbox retry 42", "pacer outbox retry --all --channel email"])

  func run(_ call: Call) throws {
    let count: Int = try call.repairMessages(
      usually: .dead, matching: { try $0.retry($1) }, named: { try $0.retry($1) })
    try call.show(
      ["retried": count] as JSON, orText: "Queued \(count.counting("message")) for now.")
  }
}

struct ResendMessageCommand: Command {
  let manual: Manual = .init(
    name: "outbox resend", operands: ["[ID]"],
    summary: "Send a finished message again, to the member's present address",
    details: """
      An invitation, a password reset or a verification gets a new link. --all takes every dead
      letter that the options match, and lists those that cannot be sent again.
      """,
    options: [.all, .channel, .kind, .member],
    examples: ["pacer outbox resend 42", "pacer outbox resend --all --kind welcome"])

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let keys: [MessageKey] = try call.namedMessages(in: runtime)
    if let key = keys.first {
      return try call.show(
        details: runtime.write { try $0.deliveryDesk.resend(key, by: call.actor, as: .admin) })
    }
    let report: Resending = try runtime.fitness.resendDead(
      matching: call.messageFilter(in: runtime), by: call.actor, in: runtime.store)
    let skipped: [String] = report.skipped.map { "Left \($0.message): \($0.reason.printable)\n" }
    try call.show(
      report, orText: skipped.joined() + "Queued \(report.resent.counting("message")) afresh.")
  }
}

struct CancelMessagesCommand: Command {
  let manual: Manual = .init(
    name: "outbox cancel", operands: ["[ID...]"],
    summary: "Drop waiting messages or dead letters",
    details: "--all takes waiting messages unless --state says otherwise.",
    options: [.all, .state, .channel, .kind, .member],
    examples: ["pacer outbox cancel 42", "pacer outbox cancel --all --state dead"])

  func run(_ call: Call) throws {
    let count: Int = try call.repairMessages(
      usually: .waiting, matching: { try $0.cancel($1) }, named: { try $0.cancel($1) })
    try call.show(["cancelled": count] as JSON, orText: "Cancelled \(count.counting("message")).")
  }
}
