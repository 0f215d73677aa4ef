import PacerTime
import Testing

struct InstantTests {
  @Test(arguments: [
    ("2027-02-01T00:00:00Z", "2027-02-01T00:00:00Z"),
    (" 2027-02-01\n", "2027-02-01T00:00:00Z"),
    ("2027-02-01 02:00+02:00", "2027-02-01T00:00:00Z"),
    ("2027-01-31t18:30:00-0530", "2027-02-01T00:00:00Z"),
    ("2027-02-01 03:00:00 +03", "2027-02-01T00:00:00Z"),
    ("2027-02-01 9:05 UTC", "2027-02-01T09:05:00Z"),
    ("2027-02-01T00:00:00.000z", "2027-02-01T00:00:00Z"),
    ("2027-02-01T00:00:00.5Z", "2027-02-01T00:00:00.500Z"),
    ("1969-12-31T23:59:59.999999999999Z", "1969-12-31T23:59:59.999Z"),
  ])
  func readsAndWrites(text: String, expected: String) throws {
    #expect(try at(text).description == expected)
    #expect(try at(text).json == .string(expected))
  }

  @Test(arguments: [
    ("2027-02-01T10:00", "ambiguous without a time zone. Add Z"),
    ("2027-02-29", "February 2027 has 28 days"),
    ("2027-13-01", "there is no date"),
    ("01/02/2027", "is not a time"),
    ("2027-02-01T24:00Z", "is not a time"),
    ("2027-02-01T10:00.5Z", "is not a time"),
    ("2027-02-01T10:00:00.Z", "is not a time"),
    ("2027-02-01T10:00+02:", "is not a time"),
    ("2027-02-01T10:00 UTC+2", "is not a time"),
    ("9999-12-31T23:00-02:00", "out of range"),
    ("", "is not a time"),
  ])
  func refuses(text: String, reason: String) throws {
    #expect(try refusal(of: text, as: Instant.self).contains(reason))
  }

  @Test func countsFromTheUnixEpoch() throws {
    #expect(try at("2001-09-09T01:46:40Z").milliseconds == 1_000_000_000_000)
    #expect(Instant(milliseconds: -1).unixSeconds == -1)
  }

  @Test func writesEmailDates() throws {
    #expect(try at("2027-02-01T09:05:07.9Z").emailDate == "Mon, 01 Feb 2027 09:05:07 +0000")
  }

  @Test func saturates() {
    #expect(Instant.earliest.description == "0001-01-01T00:00:00Z")
    #expect(Instant.latest.description == "9999-12-31T23:59:59.999Z")
    #expect(Instant.latest + .days(.max) == .latest)
    #expect(Instant.latest - .days(.min) == .latest)
    #expect(Instant.earliest - .days(.max) == .earliest)
    #expect(Instant.earliest + (Instant.latest - Instant.earliest) == .latest)
  }

  @Test func aFakeClockMovesOnlyWhenTold() throws {
    let clock = FakeClock(try at("2027-02-01"))
    clock.advance(by: .hours(36))
    #expect(try clock.now == at("2027-02-02T12:00Z"))
    clock.set(.earliest)
    #expect(clock.now == .earliest)
  }
}
