import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

struct SubscriptionCommand: Command {
  private static let tier: Option = .init("tier", "TIER", help: "The tier to move to")
  private static let cycle: Option = .init("cycle", "CYCLE", help: "monthly or yearly")
  private static let renews: Option = .init("renews", "TIME", help: "The next renewal")
  private static let paidThrough: Option = .init("paid-through", "TIME", help: "Lapse after this")
  private static let refund: Option = .init("refund", help: "End the paid tier now")
  private static let reportedAt: Option = .init(
    "reported-at", "TIME", help: "Billing's time for this; newer reports overrule it")

  let manual: Manual = .init(
    name: "members subscription", operands: ["MEMBER"],
    summary: "Show or change a member's subscription",
    details: """
      A higher tier starts now, and a lower one at the renewal; freemium cancels. The present
      tier withdraws a downgrade. A bare date means its first instant in the member's zone.
      """,
    options: [tier, cycle, renews, paidThrough, refund, reportedAt],
    examples: [
      "pacer members subscription layla --tier premium --cycle yearly",
      "pacer members subscription layla --paid-through 2027-03-01",
    ])

  func run(_ call: Call) throws {
    let change = try SubscriptionChange(
      tier: call.arguments.value(Self.tier), cycle: call.arguments.value(Self.cycle),
      renews: call.arguments.value(Self.renews),
      paidThrough: call.arguments.value(Self.paidThrough),
      reportedAt: call.arguments.value(Self.reportedAt))
    let isChange: Bool = [Self.tier, Self.cycle, Self.renews, Self.paidThrough].contains(
      where: call.arguments.has)
    let isRefund: Bool = call.arguments.has(Self.refund)
    guard !(isChange && isRefund) else {
      throw Failure.input(
        "--refund ends the subscription", remedy: "Give it without other changes.")
    }
    let runtime: Runtime = try call.open()
    let key: MemberKey = try runtime.member(call.operands[0], changing: isChange || isRefund)
    let report: SubscriptionReport =
      if isRefund {
        try runtime.write {
          try $0.subscriptions.refund(key, reportedAt: change.reportedAt, by: call.actor)
        }
      } else if isChange {
        try runtime.write { try $0.subscriptions.change(key, change, by: call.actor) }
      } else {
        try runtime.read(key) { try $0.subscriptions.report(on: $1) }
      }
    try call.show(details: report)
  }
}
