import PacerMembers
import PacerSystem

extension FeatureSet {
  /// A feature may call those above it. It hears from those below only through hooks.
  package static let fitness: FeatureSet = .init(
    [
      .notices,
      .overrides,
      .quotas,
      .privacy,
      .accounts,
      .consent,
      .signUp,
      .access,
      .subscriptions,
      .activity,
      .plans,
      .nutrition,
      .ratings,
      .bookings,
      .reminders,
      .habits,
      .roster,
      .kpis,
      .ruleFiles,
      .recovery,
    ], files: EmbeddedFiles.byFolder, shared: EmbeddedFiles.all)
}

extension MemberReport: JSONShaped {
  package static var schema: Schema { schema(with: .fitness) }
}
