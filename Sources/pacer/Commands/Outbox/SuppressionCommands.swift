import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem

struct ListSuppressionsCommand: Command {
  let manual: Manual = .init(
    name: "suppressions",
    summary: "List the addresses to which nothing is sent",
    details: "An address joins the list when its provider reports a hard bounce or an opt-out.",
    options: [.member, .limit],
    examples: ["pacer suppressions"])

  private static let table: Table<Suppression> = .init(
    ["channel": \.channel, "address": \.address, "at": \.at, "reason": \.reason],
    whenEmpty: "No address is suppressed.")

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let member: MemberKey? = try call.member(in: runtime)
    let limit: Int = try call.limit(default: 50)
    try call.show(
      runtime.store.read { try $0.suppressions.list(subject: member, limit: limit) }, as: Self.table
    )
  }
}

struct EditSuppressionCommand: Command {
  let manual: Manual
  private let isAdding: Bool

  init(isAdding: Bool) {
    let name: String = "suppressions " + (isAdding ? "add" : "remove")
    self.isAdding = isAdding
    manual = Manual(
      name: name, operands: ["ADDRESS"],
      summary: isAdding ? "Send nothing more to an address" : "Send to an address again",
      options: [.channel], examples: ["pacer \(name) layla@example.com"])
  }

  func run(_ call: Call) throws {
    let channel: Channel? = try call.arguments.value(.channel)
    let change: SuppressionChange = try call.open().write {
      try $0.deliveryDesk.setSuppressed(isAdding, call.operands[0], on: channel, by: call.actor)
    }
    try call.show(
      change,
      orText: "\(change.address) is \(isAdding ? "now" : "no longer") suppressed for "
        + "\(change.channel.rawValue).")
  }
}
