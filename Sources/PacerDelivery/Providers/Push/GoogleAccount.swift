import PacerSystem
import PacerTime

/// A service account, which earns its access tokens by signing an assertion.
struct GoogleAccount: Sendable {
  static let usualTokenURL: String = "https://oauth2.googleapis.com/token"

  private static let scope: String = "https://www.googleapis.com/auth/firebase.messaging"
  private static let assertionLife: Span = .hours(1)

  let project: String
  let tokens: AccessTokens

  init(file: Secret, tokenURL: WebAddress) throws {
    guard !file.isWithheld else {
      project = ""
      tokens = AccessTokens(from: tokenURL) { _, _ in throw Failure.work("there is no account") }
      return
    }
    // The parser's own error could quote the key.
    guard let json = try? JSON(bytes: file.revealed.bytes), let project = json["project_id"].string,
      let email = json["client_email"].string, let pem = json["private_key"].string
    else {
      throw Failure.input(
        "it is not JSON with a project_id, a client_email and a private_key",
        remedy: "Use the key file from Firebase's Project settings, under Service accounts.")
    }
    let key = try RSAKey(pem: Secret(pem))
    self.project = project
    tokens = AccessTokens(from: tokenURL) { now, _ in
      let assertion: String = try Self.assertion(by: email, with: key, at: now)
      return (
        [("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"), ("assertion", assertion)],
        [Secret(assertion)]
      )
    }
  }

  private static func assertion(by email: String, with key: RSAKey, at now: Instant) throws
    -> String
  {
    let header: JSON = ["alg": "RS256", "typ": "JWT"]
    let claims: JSON = [
      "iss": email, "scope": scope, "aud": usualTokenURL, "iat": now.unixSeconds,
      "exp": (now + assertionLife).unixSeconds,
    ]
    let signed: String = "\(header.text.bytes.base64URL).\(claims.text.bytes.base64URL)"
    return "\(signed).\(try key.signature(of: signed.bytes).base64URL)"
  }
}
