import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

struct RatingsReport: Record {
  let openPrompts: [RatingPrompt]
  let given: Int
}

package struct Ratings: Operations {
  package let scope: Scope

  package static let stars: ClosedRange<Int> = 1...5
  package static let longestCallID: Int = 128

  /// Notes a chat message in either direction, which moves the silence deadline. A report that
  /// arrives out of order never moves it back.
  package func noteChat(of key: MemberKey, with coach: MemberKey, at time: Instant? = nil) throws {
    _ = try pair(key, coach)
    let time: Instant = min(time ?? now, now)
    try db.run(
      """
      INSERT INTO pacer_chats (member, coach, last_message_at, silent_at)
      VALUES (\(key), \(coach), \(time), \(time + settings.ratings.chatSilence))
      ON CONFLICT DO UPDATE
      SET last_message_at = excluded.last_message_at, silent_at = excluded.silent_at
      WHERE excluded.last_message_at > last_message_at
      """)
  }

  /// Asks about a completed call. Returns nil if it was asked about before, or prompts are off.
  @discardableResult
  package func completeCall(
    _ id: String, of key: MemberKey, with coach: MemberKey, at time: Instant? = nil
  ) throws -> PromptKey? {
    guard (1...Self.longestCallID).contains(id.utf8.count) else {
      throw Refusal(.invalid, "call_id_invalid", "a call's id has 1 to \(Self.longestCallID) bytes")
    }
    let (member, coach): (Member, Member) = try pair(key, coach)
    return try scope.at(min(time ?? now, now)).ratings.ask(
      member, about: coach, after: .call, occasion: id)
  }

  /// Answers an open prompt.
  package func submit(_ stars: Int, comment: String? = nil, to prompt: PromptKey, by key: MemberKey)
    throws
  {
    let comment: String? = comment?.trimmed.nonEmpty
    let longest: Int = settings.ratings.longestComment
    guard Self.stars.contains(stars) else {
      throw Refusal(.invalid, "stars_out_of_range", "a rating has 1 to 5 stars")
    }
    guard comment?.unicodeScalars.count ?? 0 <= longest else {
      throw Refusal(.invalid, "comment_too_long", "a comment has at most \(longest) characters")
    }
    let member: Member = try scope.settled(key)
    guard let open = try openPrompts(of: key).first(where: { $0.id == prompt }) else {
      throw try refusal(toAnswer: prompt, by: key)
    }
    try close(prompt)
    try db.run(
      """
      INSERT INTO pacer_ratings (prompt, member, coach, stars, comment, at, is_new)
      SELECT key, member, coach, \(stars), \(comment), \(now), 1
      FROM pacer_rating_prompts WHERE key = \(prompt)
      """)
    try advanceSummary(of: scope.members.key(of: open.coach))
    try scope.record(
      "rating.submitted", about: key, ["prompt": prompt, "coach": open.coach, "stars": stars])
    try scope.members.noteActivity(of: member, at: now)
  }

  /// Oldest first.
  package func openPrompts(of member: MemberKey) throws -> [RatingPrompt] {
    try db.records(
      """
      SELECT p.key AS id, p.source, coach.id AS coach, p.prompted_at, p.lapses_at
      FROM pacer_rating_prompts p JOIN pacer_members coach ON coach.key = p.coach
      WHERE p.member = \(member) AND p.lapses_at > \(now) ORDER BY p.lapses_at
      """)
  }

  func report(on member: SettledMember) throws -> RatingsReport {
    RatingsReport(
      openPrompts: try openPrompts(of: member.key),
      given: try db.count("SELECT count(*) FROM pacer_ratings WHERE member = \(member.key)"))
  }

  /// Prompts once for each occasion.
  @discardableResult
  func ask(
    _ member: Member, about coach: Member, after source: RatingPrompt.Source, occasion: String
  ) throws -> PromptKey? {
    guard try scope.flags.isOn(.ratingPrompts),
      try !db.exists(
        """
        SELECT 1 FROM pacer_rating_prompts
        WHERE member = \(member.key) AND source = \(source) AND occasion = \(occasion)
        """)
    else { return nil }
    let end: Instant = now + settings.ratings.promptLife
    let key: PromptKey = try db.insert(
      """
      INSERT INTO pacer_rating_prompts (member, coach, source, occasion, prompted_at, lapses_at)
      VALUES (\(member.key), \(coach.key), \(source), \(occasion), \(now), \(end))
      """)
    try scope.record(
      "rating.prompted", about: member.key,
      ["prompt": key, "source": source, "coach": coach.id, "lapses_at": end])
    let values = PromptValues(prompt: key, source: source, coach: coach.id, lapsesAt: end)
    try scope.notify(member, of: .ratingPrompt, values, expiresAt: end)
    return key
  }

  /// Takes back the question about a call that did not take place, unless it has its answer.
  func withdraw(aboutCall id: String, of member: MemberKey) throws {
    let prompts: [PromptKey] = try db.all(
      """
      UPDATE pacer_rating_prompts SET lapses_at = NULL
      WHERE member = \(member) AND source = \(RatingPrompt.Source.call) AND occasion = \(id)
        AND lapses_at IS NOT NULL
      RETURNING key
      """)
    for prompt in prompts {
      try scope.record("rating.withdrawn", about: member, ["prompt": prompt])
    }
  }

  func close(_ prompt: PromptKey) throws {
    try db.run("UPDATE pacer_rating_prompts SET lapses_at = NULL WHERE key = \(prompt)")
  }

  private func pair(_ member: MemberKey, _ coach: MemberKey) throws -> (Member, coach: Member) {
    let coach: Member = try scope.members.get(coach)
    guard coach.role != .member, coach.key != member else {
      throw Refusal(
        .invalid, "coach_not_found", "\(coach.id.rawValue.quoted) cannot be this member's coach")
    }
    return (try scope.settled(member), coach)
  }

  private func refusal(toAnswer prompt: PromptKey, by member: MemberKey) throws -> Refusal {
    let isAnswered: Bool? = try db.value(
      """
      SELECT EXISTS (SELECT 1 FROM pacer_ratings WHERE prompt = p.key)
      FROM pacer_rating_prompts p WHERE key = \(prompt) AND member = \(member)
      """)
    guard let isAnswered else {
      return Refusal(.missing, "prompt_not_found", "the member has no such rating prompt")
    }
    return isAnswered
      ? Refusal(.conflict, "already_rated", "this prompt already has its rating")
      : Refusal(.conflict, "prompt_lapsed", "the time to answer this prompt is over")
  }
}

extension Scope {
  package var ratings: Ratings { Ratings(scope: self) }
}
