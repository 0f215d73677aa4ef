import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Feature {
  /// The log of workouts and meals, which plans, reminders and habits go by.
  static let activity: Feature = .init(
    "Activity", settings: [ActivitySettings.self],
    tables: [
      OwnedTable("pacer_activity_log", [.history], personal: ["data"]) { row in
        ["id": (try row["id"] as PackedText).text, "data": try row["data"] as Meal?]
      }
    ],
    // Plans look back over their last period.
    retention: [
      RetentionPolicy("Activity", days: 1096, atLeast: 62, table: "pacer_activity_log", by: "at")
    ])
}

struct ActivitySettings: SectionSettings {
  /// How far ahead a phone's clock may be when it reports a workout.
  let clockTolerance: Span

  static let section: String = "Plans"

  init(_ section: SettingsSection) throws {
    clockTolerance = try section.value(
      "ClockTolerance", default: .minutes(5), in: Span.zero...Span.days(1))
  }
}
