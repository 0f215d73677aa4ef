import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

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
