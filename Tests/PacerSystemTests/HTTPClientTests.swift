import PacerSystem
import Testing

@Suite struct HTTPClientTests {
  func response(_ head: String, body: String = "") -> String {
    "HTTP/1.1 \(head)\r\nContent-Length: \(body.utf8.count)\r\n\r\n\(body)"
  }

  func call(_ server: ScriptedServer) throws -> HTTPCall {
    HTTPCall(
      url: try WebAddress(parsing: "http://127.0.0.1:\(server.port)/in?a=1"), reach: .loopbackOnly)
  }

  @Test func postsTwiceOverOneConnectionWithoutFollowingRedirects() throws {
    let server = try ScriptedServer([
      ("ping", response("302 Found\r\nLocation: /other", body: "moved")),
      ("\r\n\r\n", response("200 OK")),
    ])
    let client = try HTTPClient()
    var request = try call(server)
    request.headers = ["X-Id": "7"]
    request.body = "ping".bytes
    let reply = try client.send(request).get()
    #expect(reply.status == 302 && reply.headers["location"] == "/other")
    #expect(reply.body == "moved".bytes)
    #expect(server.received.hasPrefix("POST /in?a=1 ") && server.received.contains("X-Id: 7"))
    #expect(try client.send(call(server)).get().status == 200)
  }

  @Test(
    arguments: [
      ("30", 30), ("0", 0), ("999999", 86_400), ("Wed, 21 Oct 2015 07:28:00 GMT", 0), ("soon", nil),
    ] as [(String, Int?)])
  func clampsRetryAfter(value: String, seconds: Int?) throws {
    let server = try ScriptedServer([("\r\n\r\n", response("429 Slow\r\nRetry-After: \(value)"))])
    #expect(try HTTPClient().send(call(server)).get().retryAfterSeconds == seconds)
  }

  @Test func capsTheBody() throws {
    let body = String(repeating: "x", count: 200_000)
    let server = try ScriptedServer([("\r\n\r\n", response("200 OK", body: body))])
    #expect(try HTTPClient().send(call(server)).get().body.count == 65_536)
  }

  @Test func refusesUnsafeCallsEvenWithAConnectionOpen() throws {
    let server = try ScriptedServer(Array(repeating: ("\r\n\r\n", response("200 OK")), count: 2))
    let client = try HTTPClient()
    var request = try call(server)
    #expect(try client.send(request).get().status == 200)
    request.reach = .publicOnly
    #expect(complaint { try client.send(request).get() }.hasPrefix("127.0.0.1 is not a public"))
    request.reach = .loopbackOnly
    request.headers = ["X-Id": "1\r\nOther: 2"]
    #expect(complaint { try client.send(request).get() }.hasPrefix("the header 'X-Id' cannot"))
  }
}
