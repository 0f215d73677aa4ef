import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// The app's business rules, configured. Every operation is reached through a `Scope`.
/// A class, since each feature of each scope would otherwise copy all the settings.
package final class Fitness: Sendable {
  package let settings: FitnessSettings
  let key: SealingKey
  let library: PlanLibrary

  package static let rulebook: Rulebook<Scope> = Rulebook([
    SubscriptionLapse(),
    SubscriptionRenewal(),
    BookingExpiry(),
    BookingReminder(),
    CoachSlots(),
    QuotaReset(),
    OverrideExpiry(),
    NutritionNotice(),
    NutritionLock(),
    ComingOfAge(),
    AccountPurge(),
    NutritionPublishing(),
    LockoutExpiry(),
    SessionExpiry(),
    SessionCleanup(),
    ChatSilence(),
    PromptLapse(),
    ReminderDue(),
    StreakCheck(),
    WeeklySummary(),
    TokenCleanup(),
    AttemptCleanup(),
    PlanRefresh(),
    PlanGeneration(),
    PlanPublication(),
  ])

  package init(settings: FitnessSettings, key: SealingKey, library: PlanLibrary) {
    self.settings = settings
    self.key = key
    self.library = library
  }

  /// The purge has files to clear too, and comes from `privacyJobs`.
  package var deadlineJobs: [any DeadlineJob] {
    Self.rulebook.jobs(scope: scope).filter { $0.name != AccountPurge.name }
  }

  package var inboxes: [any Inbox] {
    [MemberInbox(app: self), UsageInbox(app: self), ActivityInbox(app: self)]
  }

  package func scope(_ db: Transaction) -> Scope {
    Scope(app: self, db: db, now: db.now, inboxFirst: .here)
  }

  /// For applying a report, which may be late: operations act as they would have at `time`.
  func scope(_ db: Transaction, asOf time: Instant) -> Scope {
    Scope(app: self, db: db, now: min(time, db.now), inboxFirst: .done)
  }

  /// The message texts that are compiled in.
  package static var messageFiles: [(path: String, text: String)] {
    EmbeddedFiles.all.filter { $0.key.hasPrefix("messages/") }.map { ($0.key, $0.value) }
  }
}

/// The order in which one member's deadlines settle when they fall at the same instant.
enum Rank {
  static let subscription: Int = 0
  static let override: Int = 1
  static let booking: Int = 2
  static let quota: Int = 3
  static let nutrition: Int = 4
  static let plan: Int = 5
  static let rest: Int = 6
}
