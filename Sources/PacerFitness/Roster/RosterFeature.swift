import PacerMembers

extension Feature {
  /// Importing, listing and editing members, which reach across several features.
  static let roster: Feature = .init("Roster")
}
