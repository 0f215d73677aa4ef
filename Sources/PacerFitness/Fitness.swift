import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem

/// The app's business rules, configured. Every operation is reached through a `Scope`.
package struct Fitness: Sendable {
  package let settings: FitnessSettings
  let key: SealingKey
  let library: PlanLibrary

  package static let rulebook: Rulebook<Scope> = Rulebook([
    QuotaReset(),
    NutritionLock(),
    LockoutExpiry(),
    ChatSilence(),
    PromptLapse(),
    TokenCleanup(),
    AttemptCleanup(),
    PlanRefresh(),
  ])

  package init(settings: FitnessSettings, key: SealingKey, library: PlanLibrary) {
    self.settings = settings
    self.key = key
    self.library = library
  }

  package var deadlineJobs: [any DeadlineJob] { Self.rulebook.jobs(scope: scope) }

  package func scope(_ db: Transaction) -> Scope { Scope(app: self, db: db) }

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
