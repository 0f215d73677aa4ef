/// A key for signing requests as Standard Webhooks: `whsec_` and 24 to 64 bytes in base64.
package struct WebhookSecret: Sendable {
  private let key: [UInt8]

  private static let prefix: String = "whsec_"

  package init(key: [UInt8]) { self.key = key }

  package init(_ secret: Secret) throws {
    let encoded: Substring = secret.revealed.trimmingPrefix(Self.prefix)
    guard let key = [UInt8](base64: String(encoded)), (24...64).contains(key.count) else {
      throw Failure.input(
        "a signing secret must be 24 to 64 bytes in base64",
        remedy: "Make one with: echo whsec_$(openssl rand -base64 32)")
    }
    self.key = key
  }

  package var written: Secret { Secret(Self.prefix + key.base64) }

  /// `id` is the same in every attempt, and the time is not. Several secrets sign side by side
  /// while one replaces another.
  package static func headers(
    id: String, unixSeconds: Int64, body: [UInt8], secrets: [WebhookSecret]
  ) -> [String: String] {
    let signed: [UInt8] = "\(id).\(unixSeconds).".bytes + body
    let signatures: [String] = secrets.map { "v1," + Digest.hmacSHA256(signed, key: $0.key).base64 }
    return [
      "content-type": "application/json", "webhook-id": id,
      "webhook-timestamp": String(unixSeconds),
      "webhook-signature": signatures.joined(separator: " "),
    ]
  }
}
