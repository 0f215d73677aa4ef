import PacerEngine
import PacerMembers

extension Feature {
  /// The week's figures, for admins.
  static let kpis: Feature = .init(
    "KPIs", jobs: [{ _, delivery in BuiltInJob(KPIReport.name, .action(KPIReport(delivery))) }])
}
