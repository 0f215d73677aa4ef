import PacerMembers
import PacerTime

extension Person {
  /// A message that the rules call for.
  struct Notice {
    let kind: String
    /// Who gets it, if not the member.
    var coach: Int64?
    var booking: Int?
    var expiresAt: Instant?
    /// Asked of the member as they are when it is sent.
    var isStillTrue: (Person) -> Bool = { _ in true }

    var isSecurity: Bool { kind == "account-locked" }
    /// Whether it goes in quiet hours too.
    var isUrgent: Bool { isSecurity || booking != nil || kind.hasSuffix("-reminder") }
  }

  struct Destination: Hashable {
    let channel: String
    let address: String
  }

  /// How a member can be reached, and how they want to be.
  struct Contact {
    let email: String?
    let phone: String?
    var devices: [String] = []
    /// By the kind of message, or `all`.
    var choices: [String: String] = [:]

    func choice(for notice: Notice) -> String {
      notice.isSecurity ? "email" : choices[notice.kind] ?? choices["all"] ?? "auto"
    }

    func address(on channel: String) -> String? {
      ["email": email, "sms": phone, "whatsapp": phone][channel] ?? nil
    }

    /// One that is turned off is queued as usual, and dropped when its turn comes.
    func destinations(for notice: Notice) -> [Destination] {
      let choice: String = choice(for: notice)
      if ["auto", "off", "push"].contains(choice), !devices.isEmpty {
        return devices.map { Destination(channel: "push", address: $0) }
      }
      for channel in [choice, "email", "sms"] {
        if let address = address(on: channel) {
          return [Destination(channel: channel, address: address)]
        }
      }
      return []
    }
  }

  mutating func tell(_ notice: Notice) {
    if !isDeleted || notice.coach != nil { notices.append(notice) }
  }
}
