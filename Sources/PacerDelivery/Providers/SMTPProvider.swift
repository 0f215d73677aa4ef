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
