import PacerMembers

extension Feature {
  /// Lets people join by themselves.
  static let signUp: Feature = .init(
    "SignUp", settings: [SignUpSettings.self],
    events: [EventKind("account.signed_up", "The member signed up.")])
}
