import PacerHTTP
import PacerSystem
import PacerTime

package struct APISettings: Sendable {
  package let isEnabled: Bool
  /// Nil if none is configured.
  package let address: ListenAddress?
  package let limits: Limits
  let proxies: TrustedProxies
  let crossOrigin: CrossOrigin
  /// The groups of routes that are served.
  let groups: Set<EndpointGroup.Tag>
  private let isPublicAllowed: Bool

  package static let usualAddress: ListenAddress = .tcp(host: "127.0.0.1", port: 8080)

  package init(_ section: SettingsSection) throws {
    isEnabled = try section.value("Enabled", default: true)
    address = try section.optional("Listen")
    isPublicAllowed = try section.value("AllowPublic", default: false)
    proxies = TrustedProxies(networks: try section.list("TrustedProxies"))
    crossOrigin = CrossOrigin(origins: try section.list("AllowOrigins"))
    let named: [EndpointGroup.Tag] = try section.list("Groups")
    groups = Set(named.isEmpty ? EndpointGroup.Tag.allCases : named + [.meta])
    var limits = Limits()
    limits.connections = try section.value(
      "Connections", default: limits.connections, in: 1...10_000)
    limits.transferTime = try section.value(
      "RequestTimeout", default: limits.transferTime, in: .milliseconds(100)...(.minutes(10)))
    self.limits = limits
  }

  /// Pacer speaks no TLS, so an address that other machines can reach also needs `AllowPublic`.
  package func check(_ address: ListenAddress) throws {
    guard !address.isLocal && !isPublicAllowed else { return }
    throw Failure.input(
      "\(address) can be reached from other machines, and the API has no TLS",
      remedy: "Listen on 127.0.0.1 behind a reverse proxy, or set AllowPublic=yes under [API].")
  }
}
