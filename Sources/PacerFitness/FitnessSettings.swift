import PacerSystem

/// The business settings of `pacer.conf`, one section for each feature.
package struct FitnessSettings: Sendable {
  package let accounts: AccountSettings
  package let habits: HabitSettings
  package let members: MemberSettings
  package let nutrition: NutritionSettings
  package let notices: NoticeSettings
  package let privacy: PrivacySettings
  package let retention: RetentionSettings
  package let quotas: QuotaSettings
  package let subscriptions: SubscriptionSettings
  package let bookings: BookingSettings
  package let ratings: RatingSettings
  package let plans: PlanSettings

  package init(_ settings: Settings) throws {
    accounts = try AccountSettings(settings.section("Accounts"))
    habits = try HabitSettings(settings.section("Habits"))
    members = try MemberSettings(settings.section("Members"))
    nutrition = try NutritionSettings(settings.section("Nutrition"))
    notices = try NoticeSettings(settings.section("Messages"))
    privacy = try PrivacySettings(settings.section("Privacy"))
    retention = try RetentionSettings(settings.section("Retention"))
    quotas = try QuotaSettings(settings.section("Quotas"))
    subscriptions = try SubscriptionSettings(settings.section("Subscriptions"))
    bookings = try BookingSettings(settings.section("Bookings"))
    ratings = try RatingSettings(settings.section("Ratings"))
    plans = try PlanSettings(settings.section("Plans"))
  }
}
