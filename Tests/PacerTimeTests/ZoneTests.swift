import PacerSystem
import Testing

@testable import PacerTime

struct ZoneTests {
  @Test(arguments: [
    ("africa/cairo", "Africa/Cairo"), (" America/new york ", "America/New_York"), ("utc", "UTC"),
    ("etc/gmt-2", "Etc/GMT-2"), ("etc/gmt+2", "Etc/GMT+2"),
    ("america/argentina/buenos aires", "America/Argentina/Buenos_Aires"),
  ])
  func findsTheProperName(text: String, name: String) throws {
    #expect(try Zone(parsing: text).name == name)
  }

  @Test(arguments: [
    ("Cairo", "Africa/Cairo"), ("Africa/Ciaro", "Africa/Cairo"), ("Asia/Cairo", "Africa/Cairo"),
    ("new york", "America/New_York"), ("Europe Berlin", "Europe/Berlin"),
  ])
  func suggestsTheNearestName(text: String, name: String) throws {
    #expect(try refusal(of: text, as: Zone.self).hasSuffix("Did you mean '\(name)'?"))
  }

  @Test(arguments: ["GMT+2", "UTC+2", "+02:00"])
  func suggestsNoZoneForAnOffset(text: String) throws {
    #expect(try refusal(of: text, as: Zone.self).contains("Use a region and a city"))
  }

  @Test(arguments: [
    "../zoneinfo/Africa/Cairo", ZoneDatabase.folder + "/Africa/Cairo", "Africa/../Africa/Cairo",
    "Africa//Cairo", "Africa/Cairo\0", "Africa", "localtime", "right/UTC", "tzdata.zi", "",
    String(repeating: "a", count: 500),
  ])
  func refusesWhatIsNoZoneName(text: String) throws {
    #expect(try refusal(of: text, as: Zone.self).hasPrefix("unknown time zone"))
  }

  @Test(arguments: [
    ("2027-03-28", "02:30", "2027-03-28T01:00:00Z"),
    ("2027-10-31", "02:30", "2027-10-31T00:30:00Z"),
    ("2027-10-31", "03:00", "2027-10-31T02:00:00Z"),
    ("2100-03-28", "02:30", "2100-03-28T01:00:00Z"),
  ])
  func resolvesSkippedAndRepeatedTimes(date: String, time: String, expected: String) throws {
    let wall = try CivilTime(date: CivilDate(parsing: date), time: TimeOfDay(parsing: time))
    #expect(try Zone(parsing: "Europe/Berlin").instant(of: wall) == at(expected))
  }

  @Test func describesLocalTime() throws {
    let cairo = try Zone(parsing: "Africa/Cairo")
    #expect(try cairo.describe(at("2027-02-01T00:00:30Z")) == "2027-02-01 02:00 Africa/Cairo")
    #expect(try cairo.date(at: at("2027-01-31T22:00Z")).description == "2027-02-01")
  }

  @Test(arguments: [
    ("EST5EDT,0/0,J365/25", "2027-01-01T05:00Z", -4),
    ("EST5EDT,0/0,J365/25", "2027-01-01T04:59Z", -4),
    ("AAA0BBB,J60,J300", "2028-03-01T01:59Z", 0), ("AAA0BBB,J60,J300", "2028-03-01T02:00Z", 1),
    ("AAA0BBB,59,300", "2028-02-29T01:59Z", 0), ("AAA0BBB,59,300", "2028-02-29T02:00Z", 1),
  ])
  func followsRulesByDayOfYear(text: String, time: String, hours: Int) throws {
    let rule = try #require(YearlyRule(text))
    #expect(try rule.period(at: at(time).seconds).offset == hours * 3600)
  }

  @Test func readsAnyFolder() throws {
    let folder = try Files.makeTemporaryFolder()
    defer { #expect(throws: Never.self) { try Files.remove(folder) } }
    var catalog = ZoneCatalog(folder: folder)
    #expect(try catalog.zone(named: "utc") == .utc)
    #expect(catalog.version == nil)
    let missing = #expect(throws: Failure.self) { try catalog.zone(named: "Home") }
    #expect(missing?.description.contains("holds no time zones. Install the tzdata") == true)

    try Files.write(zoneFile("Asia/Riyadh"), to: folder + "/Home")
    try Files.write(Array(zoneFile("Asia/Riyadh").dropLast(3)), to: folder + "/Torn")
    #expect(try catalog.zone(named: "home").offset(at: .latest) == .hours(3))
    let torn = #expect(throws: Failure.self) { try catalog.zone(named: "Torn") }
    #expect(torn?.cause == "\(folder)/Torn: the zone file is cut short")

    try Files.write("2031a\n".bytes, to: folder + "/+VERSION")
    #expect(catalog.version == "2031a")
    try Files.write("# version 2031b\n# more".bytes, to: folder + "/tzdata.zi")
    #expect(catalog.version == "2031b")
  }
}
