import PacerSystem
import PacerTime

/// Firebase Cloud Messaging, version 1 of its HTTP API.
struct FCM: WebService {
  static let name: String = "fcm"
  static let title: String = "FCM"
  static let keys: [String] = ["ServiceAccount", "ServiceAccountFile", "TokenURL"]

  private static let quotaWait: Span = .minutes(1)
  private static let longestLife: Span = .days(28)

  let base: WebAddress
  private let account: GoogleAccount

  init(_ section: SettingsSection) throws {
    base = try section.serviceAddress(default: "https://fcm.googleapis.com")
    let tokenURL: WebAddress = try section.serviceAddress(
      "TokenURL", default: GoogleAccount.usualTokenURL)
    account = try section.requiredSecret("ServiceAccount") {
      try GoogleAccount(file: $0, tokenURL: tokenURL)
    }
  }

  func send(_ outgoing: OutgoingMessage, over link: WebLink) throws -> SendResult {
    var reply: HTTPReply = try post(outgoing, over: link)
    // Google may revoke a token before its time, which is no reason to pause the channel.
    if reply.status == 401, Self.code(in: reply) != "THIRD_PARTY_AUTH_ERROR" {
      account.forgetToken()
      reply = try post(outgoing, over: link)
    }
    if reply.isSuccess { return .sent("queued by FCM as \(reply.document["name"].string ?? "?")") }
    let code: String? = Self.code(in: reply)
    let explanation: String? = code.map { "\($0): \(reply.document["error"]["message"].plainText)" }
    // INVALID_ARGUMENT may be about the message, so only this code costs a device its token.
    if code == "UNREGISTERED" { return .undeliverable(reply.answer(explanation)) }
    return reply.refusal(explanation, wait: reply.status == 429 ? Self.quotaWait : nil)
  }

  private func post(_ outgoing: OutgoingMessage, over link: WebLink) throws -> HTTPReply {
    var message: JSON = [
      "token": outgoing.recipient.address, "data": outgoing.pushData,
      "notification": ["title": outgoing.wording.subject, "body": outgoing.wording.short] as JSON,
    ]
    if let life = outgoing.validFor.map({ min($0, Self.longestLife) }) {
      let end: Instant = SystemClock().now + life
      message["android"] = ["ttl": "\(life.wholeSeconds)s"]
      message["apns"] = ["headers": ["apns-expiration": "\(end.unixSeconds)"] as JSON]
    }
    return try link.post(
      .json(["message": message]),
      to: base.appending("v1", "projects", account.project, "messages:send"),
      headers: .bearer(account.accessToken(over: link)))
  }

  private static func code(in reply: HTTPReply) -> String? {
    let error: JSON = reply.document["error"]
    return error["details"].elements.compactMap { $0["errorCode"].string }.first
      ?? error["status"].string
  }
}
