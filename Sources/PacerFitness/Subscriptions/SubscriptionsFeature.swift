import PacerMembers

extension Feature {
  /// Paid tiers: their periods, renewals, downgrades and lapses.
  static let subscriptions: Feature = .init(
    "Subscriptions", settings: [SubscriptionSettings.self],
    tables: [OwnedTable("pacer_subscriptions"), OwnedTable("pacer_billing_reports")],
    backfills: [.subscriptionWarnings],
    rules: [.subscriptionLapse, .subscriptionRenewal, .lapseWarning, .renewalWarning],
    fields: [
      MemberField(
        "renews",
        or: [
          "renews at", "renews on", "renewal", "renewal date", "yenileme tarihi", "تاريخ التجديد",
        ], likeness: .certain,
        .date { $0.renews = $1 })
    ],
    events: [
      EventKind(
        "subscription.downgrade_scheduled",
        "A downgrade from {from} to {to} was set for {renews_at}."),
      EventKind("subscription.downgraded", "Moved down from {from} to {to}."),
      EventKind(
        "subscription.renewed", job: "subscription-renewal", oncePerDeadline: true,
        "The {tier} subscription renewed until {renews_at}."),
      EventKind(
        "subscription.lapsing", job: "subscription-renewal",
        "Warned that {tier} lapses at {at}, unless a payment is reported."),
      EventKind(
        "subscription.renewing", job: "subscription-renewal",
        "Told that {tier} renews for a year at {at}."),
      EventKind("subscription.resumed", "The waiting downgrade was called off."),
      EventKind("subscription.upgraded", "Moved up from {from} to {to}."),
    ],
    notices: [
      Notice.subscriptionChanged, Notice.subscriptionEnding, Notice.subscriptionLapsing,
      Notice.subscriptionRenewing,
    ],
    invariants: [
      Invariant("subscription", "whose tier and subscription disagree") { _ in
        "(m.tier = 'freemium') = EXISTS (SELECT 1 FROM pacer_subscriptions WHERE member = m.key)"
      } repair: {
        try $1.subscriptions.align($0.key, with: $0.tier)
      }
    ],
    report: [ReportSection("subscription") { try $1.subscriptions.report(on: $0) }],
    hooks: [
      .on(MemberCreated.self) { created, scope in
        let member: Member = created.member
        if member.tier != .freemium { try scope.subscriptions.align(member.key, with: member.tier) }
        try scope.subscriptions.setRenewal(from: created.fields, for: member)
      },
      .on(MemberUpdated.self) { update, scope in
        if let tier = update.fields.tier, tier != update.member.tier {
          try scope.subscriptions.move(update.member, to: tier)
          try BillingOrder(scope: scope, member: update.member).noteStated(tier)
          if update.isNotified {
            try scope.subscriptions.tell(update.member, of: tier, because: .request)
          }
        }
        try scope.subscriptions.setRenewal(from: update.fields, for: update.member)
      },
      .answering(WouldUpdateChange.self) {
        try $1.subscriptions.moving(by: $0.fields, for: $0.member) != nil
      },
      .answering(IsTierAwaited.self) {
        try $1.db.exists(
          "SELECT 1 FROM pacer_subscriptions WHERE \($0.tier) IN (next_tier, billed_tier)")
      },
      .on(MemberRowRead.self) { row, _ in
        row.fields.renews = try row.entry.moment("renews_at")
      },
      .on(ZoneDataChanged.self) { try $1.subscriptions.followZoneData(for: $0.member) },
    ])
}

extension MemberFields {
  private struct Renewal { let moment: LocalMoment }

  package var renews: LocalMoment? {
    get { self[Renewal.self]?.moment }
    set { self[Renewal.self] = newValue.map(Renewal.init) }
  }
}
