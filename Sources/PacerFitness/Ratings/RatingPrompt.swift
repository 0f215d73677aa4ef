import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package typealias PromptKey = Key<RatingPrompt>

/// A question to a member that is still waiting for its answer.
package struct RatingPrompt: Sendable, Equatable, JSONValue {
  package enum Source: String, Choice, Storable {
    case chat, call

    package static let noun: String = "source"
  }

  package let key: PromptKey
  package let source: Source
  package let coach: MemberID
  package let promptedAt: Instant
  package let lapsesAt: Instant

  package var json: JSON {
    [
      "id": key, "source": source, "coach": coach, "prompted_at": promptedAt,
      "lapses_at": lapsesAt,
    ]
  }
}

package struct RatingSettings: Sendable {
  let chatSilence: Span
  let promptLife: Span
  let longestComment: Int

  init(_ section: SettingsSection) throws {
    chatSilence = try section.value(
      "ChatSilence", default: .minutes(30), in: .seconds(1)...(.days(7)))
    promptLife = try section.value(
      "PromptLife", default: .days(7), in: .minutes(1)...(.days(365)))
    longestComment = try section.value("LongestComment", default: 2000, in: 1...100_000)
  }
}

/// Asks for a rating once a chat has gone quiet.
struct ChatSilence: Rule {
  let job: JobName = "rating-prompt"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_chats", column: "silent_at")
  let rank: Int? = Rank.rest
  let explanation: String =
    "The member is asked to rate a chat, unless another message comes first."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let chats: [(MemberKey, MemberKey)] = try scope.db.all(
      """
      UPDATE pacer_chats SET silent_at = NULL WHERE rowid = \(deadline.item)
      RETURNING member, coach
      """)
    for (key, coach) in chats {
      let member: Member = try scope.members.get(key)
      try scope.ratings.ask(
        member, about: scope.members.get(coach), after: .chat,
        occasion: "\(coach) \(member.zone.date(at: deadline.dueAt))", at: deadline.dueAt)
    }
  }
}

/// Closes a prompt that was never answered.
struct PromptLapse: Rule {
  let job: JobName = "rating-prompt"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_rating_prompts", column: "lapses_at")
  let rank: Int? = Rank.rest
  let explanation: String = "A rating prompt lapses, unless it is answered first."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let prompt: PromptKey = PromptKey(rawValue: deadline.item)
    try scope.ratings.close(prompt)
    try scope.db.events.record(
      "rating.lapsed", member: deadline.member, dueAt: deadline.dueAt, ["prompt": prompt])
  }
}

extension Notice {
  static let ratingPrompt: Notice = Notice(MessageKind("rating-prompt")) { values, member, scope in
    try scope.tiers.isOn(.ratingPrompts)
      && scope.ratings.openPrompts(of: member.key).contains { $0.key.json == values["prompt"] }
  }
}
