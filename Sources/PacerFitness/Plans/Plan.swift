import PacerStore
import PacerSystem
import PacerTime

/// A routine given to one member. Its week begins on `startsOn` and repeats until the next plan.
struct Plan: Sendable {
  enum Kind: String, Choice, Storable {
    case starter, customised, coach

    static let noun: String = "kind of plan"
  }

  /// Counts the member's plans from 1.
  let number: Int
  let kind: Kind
  let title: String
  let template: String?
  let version: Int?
  let level: Int
  let startsOn: CivilDate
  let startsAt: Instant
  /// How many workouts fall before the next refresh.
  let planned: Int
  /// Empty unless the plan needs the coach's review.
  let flagReasons: [FlagReason]
  let routine: Key<Routine>

  static let selection: SQL = """
    SELECT number, kind, title, template, version, level, starts_on, starts_at, planned, flagged,
      flag_reasons, routine
    FROM pacer_plans p JOIN pacer_routines ON key = routine
    """

  init(row: Row) throws {
    number = try row["number"]
    kind = try row["kind"]
    title = try row["title"]
    template = try row["template"]
    version = try row["version"]
    level = try row["level"]
    startsOn = try row["starts_on"]
    startsAt = try row["starts_at"]
    planned = try row["planned"]
    let reasons: JSON? = try row["flag_reasons"]
    let isShortOfSets: Bool = try row["flagged"]
    flagReasons = try reasons.map([FlagReason].init(json:)) ?? (isShortOfSets ? [.weeklySets] : [])
    routine = try row["routine"]
  }

  var summary: PlanSummary {
    PlanSummary(
      number: number, kind: kind, title: title, template: template, version: version, level: level,
      startsOn: startsOn, startedAt: startsAt, workoutsPlanned: planned,
      flagged: !flagReasons.isEmpty,
      flagReasons: flagReasons)
  }
}
