import PacerStore
import PacerSystem

package enum Channel: String, Choice, Storable {
  case email, sms, whatsapp, push, webhook

  package static let noun: String = "channel"
}

/// Names the messages that share a provider, and so its threads and its outages.
package struct Route: Name {
  package let rawValue: String

  package init(rawValue: String) { self.rawValue = rawValue }

  /// Each webhook subscriber is a route of its own, so one that is down delays no other.
  package init(_ channel: Channel, address: String? = nil) {
    let subscriber: String? = channel == .webhook ? address : nil
    rawValue = subscriber.map { "\(channel.rawValue):\($0)" } ?? channel.rawValue
  }
}
