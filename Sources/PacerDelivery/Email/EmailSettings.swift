import PacerSystem
import PacerTime

/// The `[Email]` section.
package struct EmailSettings: Sendable {
  package let sender: Sender
  /// The name at the top of HTML mail.
  package let brand: String?
  /// Without one, mail is written to a folder.
  package let server: SMTPServer?

  init(_ section: SettingsSection) throws {
    server = try SMTPServer(section)
    // Other people's servers refuse a made-up sender.
    sender =
      server?.url.isLoopback == false
      ? try section.required("From")
      : try section.value("From", default: Sender(parsing: "Pacer <pacer@localhost>"))
    brand = try section.optional("Brand") ?? sender.name
  }
}

package struct SMTPServer: Sendable {
  package let url: WebAddress
  package let security: SMTPClient.Security
  package let limits: SendLimits
  private let username: String?
  private let password: Secret?
  private let caFile: String?
  private let timeout: Span

  /// Reads every key even without a URL, so that none is taken for a mistake.
  fileprivate init?(_ section: SettingsSection) throws {
    let security: SMTPClient.Security? = try section.optional("Security")
    username = try section.optional("Username")
    password = try section.secret("Password")
    caFile = try section.optional("CAFile")
    timeout = try section.value(
      "Timeout", default: Span.seconds(30), in: Span.seconds(1)...Span.minutes(10))
    limits = try SendLimits(section, usualConcurrency: 4)
    guard let url: WebAddress = try section.optional("URL") else { return nil }
    self.url = url
    let usual: SMTPClient.Security = url.isLoopback ? .none : .startTLS
    self.security = security ?? (url.scheme == "smtps" || url.port == 465 ? .implicitTLS : usual)
    try locating("\(section.place(of: "URL")): URL") {
      let hasUser: Bool = (username ?? url.user) != nil
      let hasPassword: Bool = (password ?? url.password) != nil
      guard hasUser == hasPassword else {
        throw Failure.input(
          "signing in needs both a user name and a password",
          remedy: "Set Username= and PasswordFile= under [Email], or neither.")
      }
      // A client refuses what it cannot use, and connects to nothing until it sends.
      _ = try client(reach: .loopbackOnly)
    }
  }

  func client(reach: Reach) throws -> SMTPClient {
    try SMTPClient(
      url: url, security: security, username: username, password: password, caFile: caFile,
      timeoutSeconds: timeout.secondsRoundedUp, reach: reach)
  }
}
