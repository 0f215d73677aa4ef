import PacerSystem
import PacerTime
import Testing

@Suite struct RecurrenceTests {
  @Test(arguments: [
    ("2027-01-31 09:30:00", "2027-01-31T09:30:00Z"),
    ("2027-01-31 09:30:00.123001", "2027-01-31T09:30:00.124Z"),
    ("2027-01-31T09:30:00.123000+02:00", "2027-01-31T07:30:00.123Z"),
    ("1801387800", "2027-01-31T09:30:00Z"), ("1801387800.123", "2027-01-31T09:30:00.123Z"),
    ("1801387800123", "2027-01-31T09:30:00.123Z"), ("-86400", "1969-12-31T00:00:00Z"),
    ("2027-04-30", "2027-04-29T22:00:00Z"),
  ])
  func aStoredTimeIsNeverReadEarly(text: String, meant: String) throws {
    let cairo = try Zone(parsing: "Africa/Cairo")
    #expect(try StoredTime(parsing: text).instant(in: cairo).description == meant)
  }

  @Test(arguments: ["31/01/2027", "2027-02-30", "1e9", "1801387800123000", "2461436.9", "now", "-"])
  func whatIsNoTimeIsRefused(text: String) {
    #expect(throws: Failure.self) { try StoredTime(parsing: text) }
  }

  @Test(arguments: [
    ("1d", "2027-04-30T09:00:00Z"), ("24h", "2027-04-30T10:00:00Z"),
    ("2 weeks", "2027-05-13T09:00:00Z"), ("10mo", "2028-02-29T10:00:00Z"),
    ("1y", "2028-04-29T09:00:00Z"),
  ])
  func daysGoByTheCalendarAndHoursDoNot(step: String, next: String) throws {
    let anchor = try Recurrence.Anchor(
      StoredTime(parsing: "2027-04-29T10:00:00Z"), plus: .zero, at: nil,
      in: Zone(parsing: "Africa/Cairo"))
    let recurrence = try Recurrence(parsing: step)
    #expect(recurrence.time(number: 1, from: anchor)?.description == next)
    #expect(recurrence.firstNumber(notBefore: try Instant(parsing: next), from: anchor) == 1)
  }
}
