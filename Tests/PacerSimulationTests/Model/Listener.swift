/// The model of the one webhook subscriber: the events that have yet to be queued for it.
struct Listener {
  static let name: String = "listener"
  static let patterns: [String] = [
    "account.*", "quota.warning", "booking.approved", "subscription.downgraded", "message.dead",
  ]

  /// Known to have answered that it is gone, and not enabled since.
  var isDisabled: Bool = false
  private var owed: [(event: Int, member: Int64?)] = []

  mutating func note(event: Int, _ type: String, about member: Int64?) {
    let family: String = type.prefix { $0 != "." } + ".*"
    if Self.patterns.contains(where: [type, family].contains) { owed.append((event, member)) }
  }

  /// Returns whom the event is about.
  mutating func queue(_ event: Int?) throws -> Int64? {
    guard let index = owed.firstIndex(where: { $0.event == event }) else {
      throw Violation(.twice, "event \(event ?? 0) was queued again, or is not wanted")
    }
    return owed.remove(at: index).member
  }

  mutating func forget(member: Int64) { owed.removeAll { $0.member == member } }

  func requireNothingOwed() throws {
    if let first = owed.first { throw Violation(.lost, "event \(first.event) was never queued") }
  }
}
