import PacerTime
import Testing

struct ScheduleTests {
  @Test(arguments: try vectors("cron-next"))
  func runsAtTheListedTimes(row: [String]) throws {
    let (schedule, zone) = (try Schedule(parsing: row[0]), try Zone(parsing: row[1]))
    var instant = try at(row[2])
    for expected in row[3].split(separator: ",") {
      instant = try #require(schedule.next(after: instant, in: zone))
      #expect(instant.description == expected, "\(row[4])")
    }
  }

  @Test(arguments: try vectors("cron-invalid"))
  func refusesTheListedExpressions(row: [String]) throws {
    #expect(try refusal(of: row[0], as: Schedule.self).hasPrefix("schedule '\(row[0])': "))
  }

  @Test(arguments: [
    ("*:*/15", "Write 0/15."), ("0 22-2 * * *", "write 22-23,0-2."),
    ("*/90 * * * *", "@every 90m"), ("0 0 31 4,6 *", "never runs"), ("@dayly", "'@daily'?"),
    ("@daily 02:00", "takes nothing after it"), ("@every 999ms", "1s or more"),
    ("@every 90", "without a unit"), ("", "0 fields instead of 5"),
    ("0 30 2 * * *", "Write 30 2 * * *."), ("0 0 12 ? * MON *", "Write 0 12 * * MON."),
    ("0 0 12 * * *", "write 0 12 * * *; if the last is the year, 0 0 12 * *."),
    ("0 0 12 ? * 2", "weekdays by name"), ("*/10 30 2 * * *", "For seconds"),
    ("every 5 minutes", "Write */5 * * * *."), ("every Monday at 9 pm", "Write 0 21 * * MON."),
    ("every day at 02:30", "Write 30 2 * * *."), ("every day at 2:30", "Give minute, hour"),
    ("every 7 minutes", "Give minute, hour"), ("*:*:0.5", "whole number"),
    ("daily Mars/Olympus", "unknown time zone"), ("Sat..Mon", "Sat..Sun,Mon..Mon"),
    ("0 0 * MON", "4 fields instead of 5"), ("*-02-30", "never runs"),
    ("0 0 * * 8", "'8' is not a valid weekday. Use 0 to 7, or a name such as SUN."),
  ])
  func explainsARefusal(text: String, reason: String) throws {
    #expect(try refusal(of: text, as: Schedule.self).contains(reason))
  }

  @Test(arguments: [
    ("@every 90s", "1970-01-01T00:01:30Z", "1970-01-01T00:03:00Z"),
    ("@every 90s", "1969-12-31T23:59:00Z", "1970-01-01T00:00:00Z"),
    ("@every 7h", "1970-01-01T23:00:00Z", "1970-01-02T04:00:00Z"),
    ("* * * * *", "2027-01-01T00:00:59.999Z", "2027-01-01T00:01:00Z"),
    ("0 0 * * fri-sun", "2027-01-02T00:00:00Z", "2027-01-03T00:00:00Z"),
    ("0 0 */28 2 MON", "2027-02-02T00:00:00Z", "2038-02-01T00:00:00Z"),
    ("0 0 * 2 MON#5", "2072-03-01T00:00:00Z", "2112-02-29T00:00:00Z"),
  ])
  func findsTheNextRun(text: String, after: String, expected: String) throws {
    #expect(try Schedule(parsing: text).next(after: at(after), in: .utc) == at(expected))
  }

  @Test(arguments: ["* * * * *", "0 0 * * *", "@every 1s"])
  func endsWithTheCalendar(text: String) throws {
    for zone in try ["UTC", "America/New_York", "Pacific/Auckland"].map(Zone.init(parsing:)) {
      #expect(try Schedule(parsing: text).next(after: .latest, in: zone) == nil)
    }
  }

  @Test func aWildcardThatOnlyMatchesSkippedTimesNeverRuns() throws {
    let schedule = try Schedule(parsing: "*/20 2 * 3 0L")
    #expect(try schedule.next(after: at("2027-01-01"), in: Zone(parsing: "Europe/Berlin")) == nil)
  }

  @Test(arguments: [
    ("30 2 * * 1-5", "at 02:30 on Monday to Friday"),
    ("@daily", "at 00:00 every day"),
    ("@hourly", "every hour"),
    ("@yearly", "at 00:00 on the 1st of January"),
    ("* * * * *", "every minute"),
    ("*/15 9-17 * * 6,0", "every 15 minutes from 09:00 to 17:45 on Saturday and Sunday"),
    ("*/25 * * * *", "every hour at minutes 0, 25 and 50"),
    ("30 */2 * 6-8 *", "every 2 hours from 00:30 to 22:30 in June to August"),
    ("*/10 */8 * * *", "every 10 minutes during hours 0, 8 and 16"),
    ("0 8,20 15,L * *", "at 08:00 and 20:00 on the 15th and last day of the month"),
    ("0 9 * * MON#2,5L", "at 09:00 on the second Monday and the last Friday of the month"),
    ("0 9 1,22 * MON", "at 09:00 on the 1st and 22nd of the month and on Monday"),
    ("0 9 */20 * 3", "at 09:00 on the 1st and 21st of the month, if it falls on Wednesday"),
    ("0 9 1-31 * MON", "at 09:00 every day"),
    ("@every 90s", "every 1 minute and 30 seconds"),
    ("@every 1h", "every hour"),
    ("Mon..Fri 09:00", "at 09:00 on Monday to Friday"),
    ("*:*:0/10", "every 10 seconds"),
    (
      "2027-03~1,3 12:00:30",
      "at 12:00 (at second 30) on the 3rd-last and last day of March in 2027"
    ),
    ("@reboot", "at boot"),
  ])
  func putsItInWords(text: String, words: String) throws {
    #expect(try Schedule(parsing: text).inWords == words)
  }
}
