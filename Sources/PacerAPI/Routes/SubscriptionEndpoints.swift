import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

enum SubscriptionEndpoints {
  private static let path: String = "/v1/members/{id}/subscription"
  private static let reportedAt: Parameter = .time(
    "reported_at", "Billing's own time for this; what a newer report gave is passed over")

  static let all: [Endpoint] = [
    Endpoint(
      "getSubscription", .get, path, "The tier, its renewal and the period's unused share",
      access: .member
    ) {
      exchange in
      try exchange.readMember { try $0.subscriptions.report(on: $1) }
    },
    Endpoint(
      "changeSubscription", .put, path,
      "Upgrade now, downgrade at the renewal, or report billing's terms",
      access: .member,
      body: [
        .text("tier", "Only a key raises it; the present tier withdraws a downgrade"),
        .choice("cycle", BillingCycle.self, "The length of each new period; keys only"),
        .time("renews_at", "The next renewal; keys only"),
        .time("paid_through", "The tier lapses after this and the grace period; keys only"),
        reportedAt,
      ]
    ) { exchange in
      try apply(
        SubscriptionChange(
          tier: exchange.value("tier"), cycle: exchange.value("cycle"),
          renews: exchange.value("renews_at"), paidThrough: exchange.value("paid_through"),
          reportedAt: exchange.value("reported_at")),
        in: exchange)
    },
    Endpoint(
      "cancelSubscription", .delete, path, "Cancel at the renewal", access: .member,
      query: [reportedAt]
    ) { exchange in
      try apply(
        SubscriptionChange(tier: .freemium, reportedAt: exchange.value("reported_at")), in: exchange
      )
    },
    Endpoint(
      "refundSubscription", .post, path + "/refund", "End a paid tier now", access: .service,
      body: [reportedAt], traits: .idempotent
    ) { exchange in
      try exchange.write {
        try $0.subscriptions.refund(
          exchange.member, reportedAt: exchange.value("reported_at"), by: exchange.actor)
      }
    },
  ]

  private static func apply(_ change: SubscriptionChange, in exchange: Exchange) throws
    -> Repeatable<SubscriptionReport>
  {
    guard let caller = exchange.caller else { throw Failure.work("the change has no caller") }
    return try exchange.write { try $0.subscriptions.change(exchange.member, change, for: caller) }
  }
}
