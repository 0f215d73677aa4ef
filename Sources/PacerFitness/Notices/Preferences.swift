import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// What a preference is about: a kind of message, one of the app's own, or all of them.
package struct Topic: Name, Parsable {
  package let rawValue: String

  package static let all: Topic = "all"

  package init(rawValue: String) { self.rawValue = rawValue }

  package init(parsing text: String) throws {
    rawValue = text.trimmed.lowercased()
    let isPlain: Bool = rawValue.allSatisfy {
      $0.isASCII && ($0.isLetter || $0.isNumber || "-_".contains($0))
    }
    guard isPlain, (1...64).contains(rawValue.count) else {
      throw Failure.input(
        "\(text.quoted) cannot be a kind of message",
        remedy: "Use up to 64 letters, digits, - and _.")
    }
  }
}

package enum Preference: String, Choice, Storable {
  /// By push if the member has a device, else by email, else by SMS.
  case auto
  case off
  case email, sms, whatsapp, push

  package static let noun: String = "preference"

  var channel: Channel? { Channel(rawValue: rawValue) }
}

/// How and when each member wants to hear from the app. Security messages ignore all of it.
package struct Preferences: Operations {
  package let scope: Scope

  private static let mostTopics: Int = 200
  fileprivate static let quietHoursField: String = "quiet_hours"

  func preference(of member: MemberKey, for topic: Topic) throws -> Preference {
    try db.value(
      """
      SELECT coalesce(
        (SELECT choice FROM pacer_preferences WHERE member = \(member) AND topic = \(topic)),
        (SELECT choice FROM pacer_preferences WHERE member = \(member) AND topic = 'all'))
      """) ?? .auto
  }

  func quietHours(of member: MemberKey) throws -> QuietHours {
    try db.value("SELECT hours FROM pacer_quiet_hours WHERE member = \(member)")
      ?? settings.notices.quietHours
  }

  /// Takes an object like that of `report`. Fields that are left out stay as they are.
  package func update(_ member: MemberKey, with changes: JSON) throws {
    for field in changes.fields {
      try locating(field.name.quoted) {
        if field.name == Self.quietHoursField {
          let hours = try QuietHours(parsing: field.value.plainText)
          try db.run("REPLACE INTO pacer_quiet_hours VALUES (\(member), \(hours))")
        } else {
          let choice: Preference =
            try field.value.bool.map { $0 ? .auto : .off }
            ?? Preference(parsing: field.value.plainText)
          try set(choice, for: Topic(parsing: field.name), of: member)
        }
      }
    }
  }

  package func set(_ choice: Preference, for topic: Topic, of member: MemberKey) throws {
    guard scope.app.features.notice(named: topic.rawValue)?.isEssential != true else {
      throw Refusal(.invalid, "security_message", "security messages cannot be turned off or moved")
    }
    try db.run("REPLACE INTO pacer_preferences VALUES (\(member), \(topic), \(choice))")
    let count: Int = try db.count("SELECT count(*) FROM pacer_preferences WHERE member = \(member)")
    guard count <= Self.mostTopics else {
      throw Refusal(
        .invalid, "too_many_topics", "a member has at most \(Self.mostTopics) preferences")
    }
  }

  package func report(on member: SettledMember) throws -> MemberPreferences {
    MemberPreferences(
      quietHours: try quietHours(of: member.key),
      chosen: try db.all("SELECT topic, choice FROM pacer_preferences WHERE member = \(member.key)")
    )
  }

  /// For a restore: repeats an opt-out made since the backup. Returns how many rows changed.
  func carryOptOut(from topic: Topic, of member: MemberKey) throws -> Int {
    try db.run("REPLACE INTO pacer_preferences VALUES (\(member), \(topic), \(Preference.off))")
  }
}

/// Besides its two fixed fields, it has one for each kind of message with a choice of its own.
package struct MemberPreferences: JSONShaped, Sendable {
  let quietHours: QuietHours
  let chosen: [(Topic, Preference)]

  package static let schema: Schema = .object(
    name: "MemberPreferences",
    [
      .init(Preferences.quietHoursField, QuietHours.schema),
      .init(Topic.all.rawValue, Preference.schema),
    ],
    others: Preference.schema)

  package var json: JSON {
    let usual: JSON = [
      Preferences.quietHoursField: quietHours, Topic.all.rawValue: Preference.auto,
    ]
    return usual.merging(.object(chosen.map { JSON.Field($0.rawValue, $1) }))
  }
}

extension Scope {
  package var preferences: Preferences { Preferences(scope: self) }
}

/// An unsubscribe link is signed, not stored, so it works for as long as the mail is kept.
extension Preferences {
  func unsubscribeLink(for member: MemberKey, from topic: Topic) -> String {
    let claim: String = "\(member).\(topic)"
    let signature: String = scope.app.key.sign(Self.signed(claim)).base64URL
    return settings.links.link(to: "unsubscribe", token: "\(claim).\(signature)")
  }

  /// Whom and what a link is for. Looking does not unsubscribe: mail scanners open every link.
  package func subscription(for token: Secret) throws -> (member: Member, topic: Topic) {
    let parts: [String] = token.revealed.split(separator: ".").map(String.init)
    guard parts.count == 3, let key = Int64(parts[0]), let signature = [UInt8](base64: parts[2]),
      scope.app.key.verifies(signature, of: Self.signed("\(parts[0]).\(parts[1])"))
    else { throw Refusal(.invalid, "token_invalid", "this link is not valid") }
    return (try scope.members.get(MemberKey(rawValue: key)), Topic(rawValue: parts[1]))
  }

  package func unsubscribe(_ token: Secret) throws {
    let (member, topic): (Member, Topic) = try subscription(for: token)
    guard try preference(of: member.key, for: topic) != .off else { return }
    try set(.off, for: topic, of: member.key)
    try scope.record("member.unsubscribed", about: member.key, ["kind": topic])
  }

  private static func signed(_ claim: String) -> [UInt8] { "unsubscribe \(claim)".bytes }
}
