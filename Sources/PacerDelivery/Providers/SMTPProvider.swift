import PacerSystem

struct SMTPProvider: Provider {
  let client: SMTPClient
  let sender: Sender

  var credentials: [Secret] { client.credentials }

  static func transport(_ server: SMTPServer, sender: Sender, reach: Reach) -> Transport {
    let protection: String = server.security == .none ? "without TLS" : "over TLS"
    return Transport(
      name: "smtp", summary: "sent by SMTP to \(server.url.host):\(server.url.port) \(protection)",
      limits: server.limits
    ) { SMTPProvider(client: try server.client(reach: reach), sender: sender) }
  }

  func send(_ outgoing: OutgoingMessage) throws -> SendResult {
    let address = try EmailAddress(parsing: outgoing.recipient.address)
    let mail: [UInt8] = MIME.mail(outgoing, from: sender, to: address)
    return Self.result(of: client.send(mail, from: "\(sender.address)", to: "\(address)"))
  }

  static func result(of reply: SMTPReply) -> SendResult {
    switch reply {
    case .accepted: .sent("accepted by the mail server")
    case .refused(let code, let text, let stage): result(ofRefusal: code, text, at: stage)
    case .failed(let reason, possiblyDelivered: true): .retry("\(reason) (it may have arrived)")
    case .failed(let reason, possiblyDelivered: false): .down(reason)
    }
  }
}

/// Whose fault a refusal is. A doubtful one blames only the message, since a suppressed address
/// gets no password resets either.
extension SMTPProvider {
  /// Replies about the server or our credentials, which every other message would get too.
  private static let outageCodes: Set<Int> = [421, 454, 530, 534, 535, 538]
  /// The statuses of RFC 3463 and RFC 7505 for an unknown mailbox or domain.
  private static let noMailboxStatuses: Set<String> = [
    "5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10",
  ]
  private static let badSenderStatuses: Set<String> = ["5.1.7", "5.1.8"]
  private static let vagueStatuses: Set<String> = ["5.0.0", "5.1.0", "5.5.0"]
  private static let noMailboxPhrases: [String] = [
    "no such user", "no such mailbox", "no such recipient", "user unknown", "unknown user",
    "unknown recipient", "recipient unknown", "user not found", "mailbox not found",
    "recipient not found", "does not exist",
  ]
  private static let policyWords: [String] = ["spam", "policy", "block", "blacklist", "relaying"]

  static func result(ofRefusal code: Int, _ text: String, at stage: SMTPReply.Stage) -> SendResult {
    let answer: String = "\(code) \(text)"
    if outageCodes.contains(code) || stage == .opening { return .down(answer) }
    if code < 500 { return .retry(answer) }
    if stage == .sender { return .down(answer) }
    guard stage == .recipient else { return .permanent(answer) }

    // The address that the reply quotes could hold any word.
    let words: [Substring] = text.lowercased().split(separator: " ").filter { !$0.contains("@") }
    let prose: String = words.joined(separator: " ")
    let status: String? = words.first.flatMap { $0.hasPrefix("5.") ? String($0) : nil }
    // Postfix and Exim keep their verdict on the sender until a recipient is named.
    let isSenderRefused: Bool =
      status.map(badSenderStatuses.contains) == true || prose.contains("sender address rejected")
      || prose.contains("sender verify failed")
    if isSenderRefused { return .down(answer) }
    let isUnknown: Bool =
      if let status, !vagueStatuses.contains(status) {
        noMailboxStatuses.contains(status)
      } else {
        noMailboxPhrases.contains { prose.contains($0) } && !prose.contains("sender")
      }
    let isPolicy: Bool = policyWords.contains { prose.contains($0) }
    return isUnknown && !isPolicy ? .undeliverable(answer) : .permanent(answer)
  }
}
