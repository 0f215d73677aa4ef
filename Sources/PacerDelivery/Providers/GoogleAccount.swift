import PacerSystem
import PacerTime
import Synchronization

/// A service account, and the access token that all sending threads share.
final class GoogleAccount: Sendable {
  static let usualTokenURL: String = "https://oauth2.googleapis.com/token"

  private static let scope: String = "https://www.googleapis.com/auth/firebase.messaging"
  private static let assertionLife: Span = .hours(1)
  /// So that a token does not expire on its way.
  private static let margin: Span = .minutes(1)

  let project: String
  private let email: String
  private let key: RSAKey
  private let tokenURL: WebAddress
  private let cached: Mutex<(token: Secret, renewAt: Instant)?> = Mutex(nil)

  init(file: Secret, tokenURL: WebAddress) throws {
    // The parser's own error could quote the key.
    guard let json = try? JSON(bytes: file.revealed.bytes), let project = json["project_id"].string,
      let email = json["client_email"].string, let pem = json["private_key"].string
    else {
      throw Failure.input(
        "it is not JSON with a project_id, a client_email and a private_key",
        remedy: "Use the key file from Firebase's Project settings, under Service accounts.")
    }
    self.project = project
    self.email = email
    self.tokenURL = tokenURL
    key = try RSAKey(pem: Secret(pem))
  }

  /// Other threads wait while one fetches it. Google judges by the real clock, even in a sandbox.
  func accessToken(over link: WebLink) throws -> Secret {
    try cached.withLock { cached in
      let now: Instant = SystemClock().now
      if let cached, now < cached.renewAt { return cached.token }
      let assertion = Secret(try assertion(at: now))
      let grant: RequestBody = .form([
        ("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"),
        ("assertion", assertion.revealed),
      ])
      let reply: HTTPReply = try link.post(grant, to: tokenURL)
      let document: JSON = reply.document
      guard reply.isSuccess, let token = document["access_token"].string.map(Secret.init) else {
        let cause: String =
          "\(document["error"].plainText) \(document["error_description"].plainText)"
        throw WebLink.Outage(
          reason: "no access token: \(reply.answer(cause))".redacting([assertion]),
          wait: reply.requestedWait)
      }
      cached = (token, now + Span.seconds(document["expires_in"].int ?? 0) - Self.margin)
      return token
    }
  }

  func forgetToken() { cached.withLock { $0 = nil } }

  private func assertion(at now: Instant) throws -> String {
    let header: JSON = ["alg": "RS256", "typ": "JWT"]
    let claims: JSON = [
      "iss": email, "scope": Self.scope, "aud": Self.usualTokenURL, "iat": now.unixSeconds,
      "exp": (now + Self.assertionLife).unixSeconds,
    ]
    let signed: String = "\(header.text.bytes.base64URL).\(claims.text.bytes.base64URL)"
    return "\(signed).\(try key.signature(of: signed.bytes).base64URL)"
  }
}
