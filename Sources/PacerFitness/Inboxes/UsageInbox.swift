import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Counts messages and calls that have already happened, whatever the member's limit.
struct UsageInbox: Inbox {
  let name: InboxName = "usage"
  let app: Fitness

  private static let amounts: ClosedRange<Int> = 1...10_000

  func apply(_ entry: InboxEntry, in db: Transaction) throws {
    let scope: Scope = app.scope(db, asOf: try entry.time())
    let amount: Int = try entry.value("amount") ?? 1
    try scope.quotas.record(
      locating("amount") { try amount.within(Self.amounts) }, of: entry.required("kind"),
      by: scope.members.key(of: entry.required("member")), at: scope.now,
      idempotencyKey: entry.key("idempotency_key"))
  }
}
