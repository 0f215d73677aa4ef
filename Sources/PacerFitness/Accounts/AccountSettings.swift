import PacerSystem
import PacerTime

package struct AccountSettings: Sendable {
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
  /// Where the pages that links open are served, without a final slash. Never taken from a request.
  package let linkBase: String
  let iosApp: WebAddress?
  let androidApp: WebAddress?
  package let passwords: PasswordRules
  let codes: CodeSettings
  let signUp: SignUpSettings

  init(_ section: SettingsSection) throws {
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
    let base: WebAddress? = try section.optional("LinkBase", check: Self.checkedBase)
    let text: String = base?.text ?? "http://localhost:8080"
    linkBase = text.hasSuffix("/") ? String(text.dropLast()) : text
    iosApp = try section.optional("IOSApp", check: Self.checkedPage)
    androidApp = try section.optional("AndroidApp", check: Self.checkedPage)
    passwords = try PasswordRules(section)
    codes = try CodeSettings(section)
    signUp = try SignUpSettings(section)
  }

  private static func checkedPage(_ address: WebAddress) throws -> WebAddress {
    guard address.scheme.hasPrefix("http") else {
      throw Failure.input("a browser cannot open \(address)", remedy: "Start it with https://.")
    }
    return address
  }

  private static func checkedBase(_ address: WebAddress) throws -> WebAddress {
    guard !address.text.contains("?") else {
      throw Failure.input("a path cannot follow a query", remedy: "Leave out the part from ? on.")
    }
    return try checkedPage(address)
  }
}
