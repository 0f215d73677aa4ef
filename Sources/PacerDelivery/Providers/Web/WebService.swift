import PacerSystem

/// A provider that is reached over HTTP. One value serves all of a channel's threads.
protocol WebService: Sendable {
  /// The value of `Provider=` that chooses it.
  static var name: String { get }
  static var title: String { get }
  /// The settings that `init` may read, beyond those that every service has.
  static var keys: [String] { get }

  init(_ section: SettingsSection) throws

  var base: WebAddress { get }
  func send(_ outgoing: OutgoingMessage, over link: WebLink) throws -> SendResult
}

/// A service with one thread's connections.
struct WebProvider: Provider {
  let service: any WebService
  let link: WebLink

  var credentials: [Secret] { link.credentials }

  func send(_ outgoing: OutgoingMessage) throws -> SendResult {
    do {
      return try service.send(outgoing, over: link)
    } catch let outage as WebLink.Outage {
      return .down(outage.reason, after: outage.wait)
    }
  }
}

extension SettingsSection {
  /// Credentials travel to this address, so it must be encrypted unless it is on this machine.
  func serviceAddress(_ key: String = "BaseURL", default usual: String) throws -> WebAddress {
    let url: WebAddress = try value(key, default: WebAddress(parsing: usual))
    let isLocalHTTP: Bool = url.scheme == "http" && url.isLoopback
    guard url.scheme == "https" || isLocalHTTP else {
      throw Failure.input("\(key): \(url) is not encrypted HTTP", remedy: "Use https://.")
        .at(place(of: key))
    }
    return url
  }

  func requiredSecret<Value>(_ key: String, as read: (Secret) throws -> Value) throws -> Value {
    try locating("\(place(of: key)): \(key)") {
      guard let secret = try secret(key) else {
        throw Failure.input("no value is given", remedy: "Add \(key)File= under [\(name)].")
      }
      return try read(secret)
    }
  }

  func requiredSecret(_ key: String) throws -> Secret { try requiredSecret(key) { $0 } }
}

extension WebAddress {
  /// Each segment stays one segment, whatever it holds.
  func appending(_ segments: String...) throws -> WebAddress {
    let root: String = description.hasSuffix("/") ? String(description.dropLast()) : description
    let path: [String] = segments.map { $0.percentEncoded(keeping: ":") }
    return try WebAddress(parsing: ([root] + path).joined(separator: "/"))
  }
}
