import PacerStore
import PacerSystem
import PacerTime

/// A routine given to one member. Its week begins on `startsOn` and repeats until the next plan.
package struct Plan: Sendable, Equatable {
  package enum Kind: String, Choice, Storable {
    case starter, customised, coach

    package static let noun: String = "kind of plan"
  }

  /// Counts the member's plans from 1.
  package let number: Int
  package let kind: Kind
  package let title: String
  package let template: String?
  package let version: Int?
  package let level: Int
  package let startsOn: CivilDate
  package let startsAt: Instant
  /// How many workouts fall before the next refresh.
  package let planned: Int
  /// Whether injuries took a major muscle's weekly sets too far from the template's.
  package let isFlagged: Bool
  let routine: Key<Routine>

  static let selection: SQL = """
    SELECT number, kind, title, template, version, level, starts_on, starts_at, planned, routine,
      flagged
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
    isFlagged = try row["flagged"]
    routine = try row["routine"]
  }

  var summary: JSON {
    [
      "number": number, "kind": kind, "title": title, "template": template, "version": version,
      "level": level, "starts_on": startsOn, "started_at": startsAt, "workouts_planned": planned,
      "flagged": isFlagged,
    ]
  }
}
