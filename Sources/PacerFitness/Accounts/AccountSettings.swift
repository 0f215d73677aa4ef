import PacerMembers
import PacerSystem
import PacerTime

package struct AccountSettings: SectionSettings {
  package static let section: String = "Accounts"
  let sessions: SessionSettings
  let scan: ScanSettings
  let lockAfter: Int
  let failureWindow: Span
  let lockFor: Span
  let keepAttemptsFor: Span
  let resetsPerWindow: Int
  let resetWindow: Span
  let resetLinkLife: Span
  let inviteLinkLife: Span
  let iosApp: WebAddress?
  let androidApp: WebAddress?
  package let passwords: PasswordRules
  let codes: CodeSettings
  let verification: VerificationSettings

  package init(_ section: SettingsSection) throws {
    let spans: ClosedRange<Span> = .seconds(1)...(.days(90))
    sessions = try SessionSettings(section)
    scan = try ScanSettings(section)
    lockAfter = try section.value("LockAfter", default: 5, in: 1...100)
    failureWindow = try section.value("FailureWindow", default: .minutes(15), in: spans)
    lockFor = try section.value("LockFor", default: .minutes(15), in: spans)
    keepAttemptsFor = try section.value("KeepAttemptsFor", default: .days(1), in: spans)
    resetsPerWindow = try section.value("ResetsPerWindow", default: 3, in: 1...100)
    resetWindow = try section.value("ResetWindow", default: .hours(1), in: spans)
    resetLinkLife = try section.value("ResetLinkLife", default: .minutes(60), in: spans)
    inviteLinkLife = try section.value("InviteLinkLife", default: .days(7), in: spans)

    iosApp = try section.optional("IOSApp", check: LinkSettings.checkedPage)
    androidApp = try section.optional("AndroidApp", check: LinkSettings.checkedPage)
    passwords = try PasswordRules(section)
    codes = try CodeSettings(section)
    verification = try VerificationSettings(section)
  }

}

/// For addresses that have yet to be proved.
struct VerificationSettings: Sendable {
  /// Whether a new sign-up's password works before its address is proved. If so, signing up and
  /// then signing in reveals whether an address was already a member's.
  let signsInUnverified: Bool
  let verifyLinkLife: Span
  let resends: Int
  let addressChanges: Int

  static let window: Span = .hours(1)

  init(_ section: SettingsSection) throws {
    signsInUnverified = try section.value("SignInUnverified", default: false)
    addressChanges = try section.value("AddressChanges", default: 5, in: 1...100)
    verifyLinkLife = try section.value(
      "VerifyLinkLife", default: .days(1), in: .seconds(1)...(.days(90)))
    resends = try section.value("VerifyResends", default: 3, in: 1...100)
  }
}

extension FitnessSettings {
  package var accounts: AccountSettings { self[AccountSettings.self] }
}
