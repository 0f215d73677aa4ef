import PacerSystem
import Testing

/// Classification only: nothing here opens a connection.
@Suite struct AddressTests {
  func reaches(_ text: String) throws -> [Reach] {
    let address = try #require(Reach.address(text))
    return [.loopbackOnly, .publicOnly].filter { $0.allows(address) }
  }

  @Test(arguments: ["127.0.0.1", "127.9.9.9", "[::1]", "::ffff:127.0.0.1"])
  func loopback(text: String) throws { #expect(try reaches(text) == [.loopbackOnly]) }

  @Test(arguments: [
    "172.15.255.255", "172.32.0.0", "100.128.0.0", "2a00::1", "64:ff9b::172.32.0.0",
  ])
  func outside(text: String) throws { #expect(try reaches(text) == [.publicOnly]) }

  @Test(arguments: [
    "0.0.0.0", "10.1.2.3", "172.16.0.0", "172.31.255.255", "192.168.0.1", "169.254.0.1",
    "100.64.0.1", "255.255.255.255", "::", "fe80::1", "fd00::1", "ff02::1", "::ffff:10.0.0.1",
    "64:ff9b::10.0.0.1", "2002:a00:1::",
  ])
  func inside(text: String) throws { #expect(try reaches(text) == []) }

  @Test func separatesCredentialsFromTheURL() throws {
    let url = try WebAddress(parsing: " HTTPS://me@example.com:p%2Fw@Example.com/hook?token=t#x ")
    #expect(url.user == "me@example.com")
    #expect(url.password?.revealed == "p/w")
    #expect(url.port == 443)
    #expect(url.text == "https://example.com/hook?token=t")
    #expect("\(url)" == "https://example.com/hook")
  }

  @Test(arguments: [("localhost", true), ("[::1]:25", true), ("127.0.0.1.example.com", false)])
  func knowsLoopbackHosts(host: String, isLoopback: Bool) throws {
    #expect(try WebAddress(parsing: "smtp://" + host).isLoopback == isLoopback)
  }

  @Test(arguments: [
    "host:25", "ftp://host", "http:///x", "http://a/\r\nb", "http://a:99999", "smtp://u:1/x@host",
  ])
  func refuses(text: String) {
    #expect(complaint { try WebAddress(parsing: text) }.hasPrefix("the value is not a usable URL"))
  }
}
