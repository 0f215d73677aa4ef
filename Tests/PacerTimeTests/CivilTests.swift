import Glibc
import PacerTime
import Testing

struct CivilTests {
  @Test func datesAgreeWithTheCLibrary() {
    // The calendar repeats every 400 years; the stride samples the other centuries.
    let numbers = Array(0...146_097) + stride(from: -719_162, through: 2_932_896, by: 97)
    let wrong = numbers.first { number in
      var (seconds, parts) = (number * 86_400, tm())
      gmtime_r(&seconds, &parts)
      let expected = CivilDate(
        year: Int(parts.tm_year) + 1900, month: Int(parts.tm_mon) + 1, day: Int(parts.tm_mday))
      let date = CivilDate(dayNumber: number)
      return date != expected || date.dayNumber != number || date.weekday.number != parts.tm_wday
    }
    #expect(wrong == nil)
  }

  @Test func addingMonthsClampsTheDay() throws {
    let date = try CivilDate(parsing: "2028-01-31")
    let dates = [-2, 1, 2, 13].map { date.adding(months: $0, onDay: 31).description }
    #expect(dates == ["2027-11-30", "2028-02-29", "2028-03-31", "2029-02-28"])
  }

  @Test func datesSaturate() {
    let date = CivilDate(dayNumber: 5)
    #expect(date.adding(days: .max).description == "9999-12-31")
    #expect(date.adding(months: .min, onDay: .min).description == "0001-01-01")
    #expect(CivilDate(year: .max, month: 1, day: 1) == nil)
  }

  @Test(arguments: ["2100-02-29", "2027-01-00", "0000-01-01", "31.01.2027", "2027-01-31x"])
  func refusesDates(text: String) throws {
    #expect(try refusal(of: text, as: CivilDate.self).contains("date"))
  }

  @Test func readsWeekdays() throws {
    let days = try ["mon", "Tues", " THURSDAY ", "Su"].map(Weekday.init(parsing:))
    #expect(days == [.monday, .tuesday, .thursday, .sunday])
    #expect(Weekday.monday.json == .string("mon"))
    #expect(try refusal(of: "Firday", as: Weekday.self).contains("Did you mean 'Friday'?"))
    #expect(try refusal(of: "T", as: Weekday.self).contains("unknown weekday"))
  }

  @Test func readsTimesOfDay() throws {
    let times = try ["9:05", "22:00:00", "23:59:59"].map { try TimeOfDay(parsing: $0).description }
    #expect(times == ["09:05", "22:00", "23:59:59"])
    #expect(TimeOfDay(minutesSinceMidnight: -30).description == "23:30")
    for text in ["24:00", "9", "10:60", "10:00 pm"] {
      #expect(try refusal(of: text, as: TimeOfDay.self).contains("24-hour clock"))
    }
  }
}
