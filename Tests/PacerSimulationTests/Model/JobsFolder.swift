import PacerStore
import PacerTime

/// An admin's own job files. They give only what they must, so the policies are the defaults.
struct JobsFolder {
  enum State: String, CaseIterable {
    case sound, disabled, removed, broken
  }

  /// Whole hours in UTC, on every day or on Sundays.
  struct Schedule: Equatable {
    let hours: [Int]
    let isWeekly: Bool

    /// Any two have some times in common, and others not.
    static let all: [Schedule] = [
      Schedule(hours: [3], isWeekly: false), Schedule(hours: [3, 15], isWeekly: false),
      Schedule(hours: [3], isWeekly: true), Schedule(hours: [3, 9], isWeekly: true),
    ]

    var cron: String {
      "0 \(hours.map(String.init).joined(separator: ",")) * * \(isWeekly ? "SUN" : "*")"
    }

    func includes(_ time: Instant) -> Bool {
      let (hour, rest): (Int64, Int64) = time.milliseconds.quotientAndRemainder(
        dividingBy: 3_600_000)
      return rest == 0 && hours.contains(Int(hour % 24))
        && (!isWeekly || Almanac.weekday(ofDay: Int(hour / 24)) == 6)
    }
  }

  /// `post` does tasks, `confirm` follows each of them, and `tally` keeps the schedule.
  var post: State = .sound
  var tally: State = .sound
  var schedule: Schedule = Schedule.all[0]
  var rules = Carts.Files()

  static let table: String = "CREATE TABLE done (id INTEGER PRIMARY KEY, job, task, due, at)"

  var isUsual: Bool { post == .sound && tally == .sound }
  var isSound: Bool { post != .broken && tally != .broken && rules.state != .broken }

  var files: [(path: String, text: String)] {
    let all: [(String, State, String)] = [
      ("post", post, ""), ("confirm", .sound, "After=post"),
      ("tally", tally, "Schedule=\(schedule.cron)"),
    ]
    return rules.texts
      + all.filter { $0.1 != .removed }.map { name, state, when in
        let text: String = """
          [Job]
          SQL=INSERT INTO done VALUES (NULL, '\(name)', CAST(:payload AS INT), :scheduled_at, :now)
          \(when)
          \(state == .disabled ? "Enabled=no" : state == .broken ? "Retrys=3" : "")
          """
        return (name + ".job", text)
      }
  }
}
