import PacerDelivery
import PacerEngine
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
    let channel: Channel = try call.arguments.value(.channel) ?? Channel(suiting: call.operands[0])
    let address: String = try channel.address(from: call.operands[0])
    try call.open().write { scope in
      let member: MemberKey? = try scope.members.owner(of: address)
      if isAdding {
        try scope.db.suppressions.add(
          address, on: channel, subject: member, reason: "added by \(call.actor)")
      } else if try !scope.db.suppressions.remove(address, on: channel) {
        throw Failure.input(
          "\(address.quoted) is not suppressed for \(channel.rawValue)",
          remedy: "See 'pacer suppressions'.")
      }
      // The audit log outlives a member, so it does not keep the address.
      try scope.db.audit.record(
        isAdding ? "suppression.add" : "suppression.remove", on: channel.rawValue, by: call.actor,
        about: member)
    }
    try call.show(
      ["address": address, "channel": channel, "suppressed": isAdding] as JSON,
      orText: "\(address) is \(isAdding ? "now" : "no longer") suppressed for \(channel.rawValue).")
  }
}
