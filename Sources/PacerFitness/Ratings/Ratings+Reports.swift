import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct Rating: Record {
  /// That of its prompt.
  package let id: PromptKey
  package let member: MemberID?
  package let coach: MemberID?
  let source: Unchecked<RatingPrompt.Source>
  package let stars: Int64
  package let comment: String?
  package let at: Instant
  package fileprivate(set) var hiddenAt: Instant?
}

extension Ratings {
  private static let selection: SQL = """
    SELECT r.prompt AS id, (SELECT id FROM pacer_members WHERE key = r.member) AS member,
      (SELECT id FROM pacer_members WHERE key = r.coach) AS coach, p.source, r.stars, r.comment,
      r.at, r.hidden_at
    FROM pacer_ratings r JOIN pacer_rating_prompts p ON p.key = r.prompt
    """

  /// For admins, hidden ones included. The highest id comes first.
  package func page(
    before cursor: PromptKey? = nil, coach: MemberKey?, member: MemberKey?, limit: Int
  ) throws -> [Rating] {
    try db.records(
      """
      \(Self.selection) WHERE r.prompt < \(cursor?.rawValue ?? .max)
        AND \("r.coach", ifGiven: coach) AND \("r.member", ifGiven: member)
      ORDER BY r.prompt DESC LIMIT \(limit)
      """)
  }

  /// Takes a rating out of its coach's figures, and returns it.
  package func hide(_ key: PromptKey, because reason: String, by actor: Actor) throws -> Rating {
    guard let reason = reason.trimmed.nonEmpty else {
      throw Failure.input("the reason is empty", remedy: "Say why the rating is hidden.")
    }
    guard var rating: Rating = try db.record("\(Self.selection) WHERE r.prompt = \(key)") else {
      throw Refusal(.missing, "rating_not_found", "there is no rating \(key)")
    }
    guard rating.hiddenAt == nil else {
      throw Refusal(.conflict, "already_hidden", "rating \(key) is already hidden")
    }
    try leaveOutOfSummary(key)
    let parties: (MemberKey, MemberKey?)? = try db.first(
      "UPDATE pacer_ratings SET hidden_at = \(now) WHERE prompt = \(key) RETURNING member, coach")
    // The reason may name either of them, so it goes when one is purged.
    try db.audit.record(
      "rating.hide", on: "\(key)", by: actor, about: parties?.0, and: parties?.1,
      after: ["reason": reason])
    rating.hiddenAt = now
    return rating
  }
}

/// Its figures are nil until there are enough ratings.
package struct RatingSummary: Record {
  let count: Int?
  let average: Double?
  let shownFrom: Int
}

/// All that a coach sees of their ratings. The figures move once five different members have rated
/// since the last time, and not when a rating is purged or grows old.
extension Ratings {
  /// With fewer, a coach could tell who gave what.
  private static let step: Int = 5
  private static let soundStars: SQL = "max(\(stars.lowerBound), min(stars, \(stars.upperBound)))"

  package func summary(for coach: MemberKey) throws -> RatingSummary {
    let shown: (Int, Int)? = try db.first(
      """
      SELECT count, stars FROM pacer_rating_summaries
      WHERE member = \(coach) AND count >= \(Self.step)
      """)
    let average: Double? = shown.map { count, stars in
      (Double(stars) * 100 / Double(count)).rounded() / 100
    }
    return RatingSummary(count: shown?.0, average: average, shownFrom: Self.step)
  }

  func advanceSummary(of coach: MemberKey) throws {
    let new: SQL = "coach = \(coach) AND is_new AND hidden_at IS NULL"
    guard try db.count("SELECT count(DISTINCT member) FROM pacer_ratings WHERE \(new)") >= Self.step
    else { return }
    try db.run("UPDATE pacer_ratings SET is_new = 0 WHERE \(new)")
    try db.run(
      """
      REPLACE INTO pacer_rating_summaries SELECT coach, count(*), sum(\(Self.soundStars))
      FROM pacer_ratings WHERE coach = \(coach) AND hidden_at IS NULL
      """)
  }

  /// Takes a hidden rating out of the figures at once. There is no need to wait for more ratings,
  /// since the coach cannot tell whose it was.
  func leaveOutOfSummary(_ rating: PromptKey) throws {
    try db.run(
      """
      UPDATE pacer_rating_summaries SET count = count - 1, stars = stars - given
      FROM (SELECT coach, \(Self.soundStars) AS given FROM pacer_ratings
        WHERE prompt = \(rating) AND NOT is_new)
      WHERE member = coach
      """)
  }
}
