import PacerTime
import Testing

struct MonthAnchorTests {
  @Test(arguments: try vectors("quota-anchors"))
  func fallsOnTheListedBoundaries(row: [String]) throws {
    let anchor = try MonthAnchor(day: Int(parsing: row[1]), zone: Zone(parsing: row[0]))
    var instant = try at(row[2])
    for expected in row[3].split(separator: ",") {
      instant = anchor.boundary(after: instant)
      #expect(instant.description == expected, "\(row[4])")
      #expect(anchor.boundary(atOrBefore: instant) == instant)
    }
  }

  @Test(arguments: ["UTC", "Africa/Cairo", "America/Havana", "Pacific/Apia", "Pacific/Kiritimati"])
  func everyInstantLiesBetweenNeighbouringBoundaries(name: String) throws {
    var random = SeededGenerator(state: 1)
    for round in 0..<500 {
      let anchor = MonthAnchor(day: round % 31 + 1, zone: try Zone(parsing: name))
      let instant = random.instant(from: try at("1990-01-01"), within: .days(25_000))
      let (start, end) = (anchor.boundary(atOrBefore: instant), anchor.boundary(after: instant))
      #expect(start <= instant && instant < end)
      #expect(anchor.boundary(after: start) == end)
      #expect(anchor.boundary(atOrBefore: end - .milliseconds(1)) == start)
    }
  }

  /// On 1 November 2009 Newfoundland's clocks went from 00:01 back to 23:01 in October.
  @Test func aMonthStaysBegunWhenTheClockReturnsToTheLast() throws {
    let anchor = MonthAnchor(day: 1, zone: try Zone(parsing: "America/St_Johns"))
    let instant = try at("2009-11-01T03:00Z")
    #expect(anchor.zone.date(at: instant).month == 10)
    #expect(try anchor.boundary(atOrBefore: instant) == at("2009-11-01T02:30Z"))
    #expect(try anchor.boundary(after: instant) == at("2009-12-01T03:30Z"))
  }

  @Test func stopsAtTheEndsOfTheCalendar() {
    #expect(MonthAnchor.utc.boundary(after: .latest) == .latest)
    #expect(MonthAnchor(day: 15, zone: .utc).boundary(atOrBefore: .earliest) == .earliest)
  }
}
