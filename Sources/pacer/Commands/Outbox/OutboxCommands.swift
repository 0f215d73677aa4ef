import PacerDelivery
import PacerStore
import PacerSystem

extension Option {
  static let channel: Option = Option(
    "channel", "NAME", help: "email, sms, whatsapp, push, webhook")
  fileprivate static let kind: Option = Option("kind", "KIND", help: "Only this kind of message")
  fileprivate static let state: Option = Option("state", "STATE", help: "waiting, sent, dead, ...")
  fileprivate static let all: Option = Option("all", help: "Every message that the options match")
}

extension Call {
  fileprivate func messageFilter(in session: Session) throws -> MessageFilter {
    MessageFilter(
      state: try arguments.value(.state), channel: try arguments.value(.channel),
      kind: try arguments.value(.kind), member: try member(in: session))
  }

  /// Repairs the messages named, or with `--all` those that match.
  fileprivate func repairMessages(
    usually state: MessageState, matching: (OutboxRepairs, MessageFilter) throws -> Int,
    named: (OutboxRepairs, [MessageKey]) throws -> Void
  ) throws -> Int {
    let keys: [MessageKey] = try operands.map(MessageKey.init(parsing:))
    guard keys.isEmpty == arguments.has(.all) else {
      throw Failure.input("which messages is unclear", remedy: "Give either their ids or --all.")
    }
    let session: Session = try open()
    let repairs: OutboxRepairs = OutboxRepairs(session.store, by: actor)
    var filter: MessageFilter = try messageFilter(in: session)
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

  private static let table: Table = Table(
    ["id", "kind", "channel", "member", "state", "created_at", "attempts", "result"],
    whenEmpty: "No messages.")

  func run(_ call: Call) throws {
    let session: Session = try call.open()
    let filter: MessageFilter = try call.messageFilter(in: session)
    let limit: Int = try call.limit(default: 50)
    try call.show(
      session.store.read { try $0.outbox.page(matching: filter, limit: limit) }, as: Self.table)
  }
}

struct ShowMessageCommand: Command {
  let manual: Manual = Manual(
    name: "outbox show", operands: ["ID"],
    summary: "Show one message, with every attempt and the provider's answer",
    details: "Links and codes are never shown.",
    examples: ["pacer outbox show 42"])

  func run(_ call: Call) throws {
    let key: MessageKey = try MessageKey(parsing: call.operands[0])
    try call.show(details: call.open().store.read { try $0.outbox.detail(of: key) })
  }
}

struct RetryMessagesCommand: Command {
  let manual: Manual = Manual(
    name: "outbox retry", operands: ["[ID...]"],
    summary: "Send dead letters again, or waiting messages now",
    details: """
      --all takes dead letters unless --state says otherwise. One that carried a link or a code
      cannot be sent again, because that was erased: the member asks for a new one.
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

struct CancelMessagesCommand: Command {
  let manual: Manual = Manual(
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
