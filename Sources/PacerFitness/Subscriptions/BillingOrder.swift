import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Applies billing's reports in the order of their own times, whatever order they arrive in: a
/// term is passed over if a newer report has given it.
struct BillingOrder: Operations {
  enum Term: String, Choice, Storable {
    case tier, cycle
    case renewsAt = "renews_at"
    case paidThrough = "paid_through"

    static let noun: String = "term"
  }

  let scope: Scope
  let member: MemberKey

  /// How far ahead billing's clock may be. A report from further ahead would shut out true ones.
  private static let clockTolerance: Span = .hours(1)

  /// What is still news in the change, and the terms that were not.
  func sift(_ change: SubscriptionChange) throws -> (SubscriptionChange, outdated: [Term]) {
    var (news, outdated): (SubscriptionChange, [Term]) = (change, [])
    func sift<Value>(_ term: Term, _ value: inout Value?) throws {
      guard value != nil, try !admit(term, reportedAt: change.reportedAt) else { return }
      value = nil
      outdated.append(term)
    }
    try sift(.tier, &news.tier)
    try sift(.cycle, &news.cycle)
    try sift(.renewsAt, &news.renews)
    try sift(.paidThrough, &news.paidThrough)
    return (news, outdated)
  }

  /// Whether no newer report has given the term. One that names no time is of the present.
  func admit(_ term: Term, reportedAt time: Instant?) throws -> Bool {
    guard time ?? now <= now + Self.clockTolerance else {
      throw Refusal(.invalid, "time_in_future", "reported_at is more than an hour ahead")
    }
    return try db.run(
      """
      INSERT INTO pacer_billing_reports VALUES (\(member), \(term), \(time ?? now))
      ON CONFLICT DO UPDATE SET reported_at = max(reported_at, excluded.reported_at)
      WHERE excluded.reported_at >= reported_at OR \(time == nil)
      """) > 0
  }

  /// Whether a report newer than `time` has said that the member has a tier, or has paid for one.
  func hasNews(since time: Instant) throws -> Bool {
    try db.exists(
      """
      SELECT 1 FROM pacer_billing_reports WHERE member = \(member) AND reported_at > \(time)
        AND term IN \(list: [Term.tier, .paidThrough])
      """)
  }
}
