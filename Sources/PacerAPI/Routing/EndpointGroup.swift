import PacerSystem

/// The endpoints under one tag of the OpenAPI document.
struct EndpointGroup: Sendable {
  enum Tag: String, Choice {
    case members, quotas, backend, auth, subscriptions, bookings, habits, plans, nutrition, ratings
    case preferences, privacy, admin, sandbox, meta

    static let noun: String = "group of routes"
  }

  let tag: Tag
  let endpoints: [Endpoint]

  private init(_ tag: Tag, _ endpoints: [Endpoint]...) {
    self.tag = tag
    self.endpoints = endpoints.flatMap { $0 }
  }

  /// What members do in the app, which leaves the account itself alone.
  private init(_ tag: Tag, dailyUse endpoints: [Endpoint]) {
    self.init(tag, endpoints.map(\.forDailyUse))
  }

  static func all(of host: some Host) -> [EndpointGroup] {
    [
      EndpointGroup(.members, MemberEndpoints.all),
      EndpointGroup(.quotas, dailyUse: QuotaEndpoints.all),
      EndpointGroup(.backend, BackendEndpoints.all),
      EndpointGroup(
        .auth, SessionEndpoints.all, PasswordEndpoints.all, PhoneEndpoints.all,
        IdentityEndpoints.all, SignUpEndpoints.all),
      EndpointGroup(.subscriptions, SubscriptionEndpoints.all),
      EndpointGroup(.bookings, dailyUse: BookingEndpoints.all),
      EndpointGroup(.habits, dailyUse: HabitEndpoints.all),
      EndpointGroup(.plans, dailyUse: PlanEndpoints.all),
      EndpointGroup(.nutrition, dailyUse: NutritionEndpoints.all),
      EndpointGroup(.ratings, dailyUse: RatingEndpoints.all),
      EndpointGroup(.preferences, PreferenceEndpoints.all),
      EndpointGroup(.privacy, PrivacyEndpoints.all, ConsentEndpoints.all),
      EndpointGroup(
        .admin, OverviewEndpoints.all(of: host), JobEndpoints.all(of: host), RunEndpoints.all,
        OutboxEndpoints.all, HistoryEndpoints.all, TierEndpoints.all, DeskEndpoints.all),
      EndpointGroup(.sandbox, SandboxEndpoints.all),
      EndpointGroup(.meta, [OpenAPI.endpoint]),
    ]
  }
}
