import PacerSystem
import Testing

@Suite struct SMTPClientTests {
  typealias Script = [(awaited: String, reply: String)]

  let greeting: Script = [("", "220 hello\r\n"), ("\n", "250 ok\r\n")]
  let envelope: Script = [("\n", "250 ok\r\n"), ("\n", "250 ok\r\n"), ("\n", "354 go\r\n")]

  func send(
    to server: ScriptedServer, security: SMTPClient.Security = .none,
    recipient: String = "b@example.com"
  ) throws -> SMTPReply {
    try SMTPClient(
      url: WebAddress(parsing: "smtp://127.0.0.1:\(server.port)"), security: security,
      username: nil, password: nil, caFile: nil, timeoutSeconds: 30, reach: .loopbackOnly
    ).send("Subject: x\n\n.\nend\n".bytes, from: "a@example.com", to: recipient)
  }

  @Test func aLoneDotDoesNotEndTheMessage() throws {
    let server = try ScriptedServer(greeting + envelope + [("\r\n.\r\n", "250 ok\r\n")])
    #expect(try send(to: server, recipient: "b@example.com\r\nRSET") != .accepted)
    #expect(try send(to: server) == .accepted)
    #expect(server.received.hasSuffix("DATA\r\nSubject: x\r\n\r\n..\r\nend\r\n.\r\n"))
  }

  @Test func reportsTheRefusalAndNotTheFarewell() throws {
    let server = try ScriptedServer(
      greeting + [("\n", "451-try\r\n451 later\r\n"), ("\n", "221 bye\r\n")])
    #expect(try send(to: server) == .refused(code: 451, text: "try later", stage: .sender))
  }

  @Test func silenceAfterTheMessageMayBeADelivery() throws {
    let reply = try send(to: ScriptedServer(greeting + envelope + [("\r\n.\r\n", "")]))
    guard case .failed(_, possiblyDelivered: true) = reply else { throw Failure.work("\(reply)") }
  }

  @Test func neverFallsBackToPlainText() throws {
    let server = try ScriptedServer(greeting + [("\n", "221 bye\r\n")])
    let reply = try send(to: server, security: .startTLS)
    guard case .failed(_, possiblyDelivered: false) = reply else { throw Failure.work("\(reply)") }
    #expect(!server.received.contains("MAIL"))
  }
}
