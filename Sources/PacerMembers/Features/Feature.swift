import PacerDelivery
import PacerEngine
import PacerStore

/// Everything that one feature adds, declared in one place so that there is no second list to keep
/// up. docs/adding-a-feature.md builds an example.
package struct Feature: Sendable {
  /// The name of the feature's folder, whose `Files` holds its migrations and message texts.
  package let name: String
  let settings: [any FeatureSettings.Type]
  /// The tables that it alone writes to, with the personal data in each.
  let tables: [OwnedTable]
  let retention: [RetentionPolicy]
  let backfills: [FeatureBackfill]
  /// Each job that these name needs a file in `jobs/`.
  let rules: [Rule<Scope>]
  /// Jobs that do more than settle rules. If one has the name of a rule's job, it replaces that
  /// job.
  let jobs: [@Sendable (Fitness, Delivery) -> BuiltInJob]
  let inboxes: [FeatureInbox]
  let activities: [ActivityKind]
  /// What it adds to the columns of an import, and so to every way of saving a member.
  let fields: @Sendable () -> [MemberField]
  let events: [EventKind]
  let notices: @Sendable () -> [any AnyNotice]
  let invariants: @Sendable () -> [Invariant]
  let report: @Sendable () -> [ReportSection]
  /// Its lines at the top of `pacer explain`.
  let summary: @Sendable (SettledMember, EventWords, Scope) throws -> [String]
  let hooks: @Sendable () -> [Hook]
  /// The English names in its data, such as those of exercises, for languages to translate.
  package let terms: @Sendable (FitnessSettings) throws -> [String]

  /// The parts that many commands never need are made on first use.
  package init(
    _ name: String, settings: [any FeatureSettings.Type] = [], tables: [OwnedTable] = [],
    retention: [RetentionPolicy] = [], backfills: [FeatureBackfill] = [], rules: [Rule<Scope>] = [],
    jobs: [@Sendable (Fitness, Delivery) -> BuiltInJob] = [], inboxes: [FeatureInbox] = [],
    activities: [ActivityKind] = [],
    fields: @autoclosure @escaping @Sendable () -> [MemberField] = [], events: [EventKind] = [],
    notices: @autoclosure @escaping @Sendable () -> [any AnyNotice] = [],
    invariants: @autoclosure @escaping @Sendable () -> [Invariant] = [],
    report: @autoclosure @escaping @Sendable () -> [ReportSection] = [],
    summary: @escaping @Sendable (SettledMember, EventWords, Scope) throws -> [String] = {
      _, _, _ in []
    },
    hooks: @autoclosure @escaping @Sendable () -> [Hook] = [],
    terms: @escaping @Sendable (FitnessSettings) throws -> [String] = { _ in [] }
  ) {
    self.name = name
    self.settings = settings
    self.tables = tables
    self.retention = retention
    self.backfills = backfills
    self.rules = rules
    self.jobs = jobs
    self.inboxes = inboxes
    self.activities = activities
    self.fields = fields
    self.events = events
    self.notices = notices
    self.invariants = invariants
    self.report = report
    self.summary = summary
    self.hooks = hooks
    self.terms = terms
  }
}

/// What a migration leaves to be done for each member who was there before it.
package struct FeatureBackfill: Sendable {
  let pass: Backfill
  let step: @Sendable (Member, Scope) throws -> Void

  /// The store stays in use during the pass, so some members are done while others are not. The
  /// pass also visits members who joined after the migration, so `step` must leave them alone.
  package init(
    _ name: String, format: Int, step: @escaping @Sendable (Member, Scope) throws -> Void
  ) {
    pass = Backfill(name, over: Members.table, format: format)
    self.step = step
  }
}

/// What the rows of `pacer_inbox_NAME` mean. Throwing rejects the row.
package struct FeatureInbox: Sendable {
  let name: InboxName
  let apply: @Sendable (InboxEntry, Fitness, Transaction) throws -> Void

  package init(
    _ name: InboxName, apply: @escaping @Sendable (InboxEntry, Fitness, Transaction) throws -> Void
  ) {
    self.name = name
    self.apply = apply
  }
}

extension Rank {
  package static let subscription: Rank = .init(0)
  package static let override: Rank = .init(1)
  package static let booking: Rank = .init(2)
  package static let quota: Rank = .init(3)
  package static let nutrition: Rank = .init(4)
  package static let plan: Rank = .init(5)
  /// Among these, the order of the features decides.
  package static let rest: Rank = .init(6)
}
