import Foundation
import PacerSystem
import Testing

@testable import PacerTime

struct ZdumpTests {
  private struct Change: Equatable {
    let second: Int
    let offset: Int
  }

  /// Zone files list changes up to 2037 at most, so the later years test their closing rules.
  @Test func everyZoneAgreesWithZdumpFrom1970To2045() throws {
    var catalog = ZoneCatalog(folder: ZoneDatabase.folder)
    let names = try catalog.allNames()
    try #require(names.count > 300)
    // zdump is slow, so it is asked about only one of the names that share a file.
    let groups = Array(try Dictionary(grouping: names, by: zoneFile).values)
    let reports = try zdump(["-i", "-c", "1970,2046"] + groups.compactMap(\.first))
      .components(separatedBy: "TZ=").dropFirst()
    try #require(reports.count == groups.count)
    let end = try at("2046-01-01").seconds
    for (aliases, report) in zip(groups, reports) {
      let expected = try changes(inReport: report)
      for name in aliases {
        #expect(try changes(in: Zone(parsing: name), until: end) == expected, "\(name)")
      }
    }
  }

  private func changes(in zone: Zone, until end: Int) -> [Change] {
    var (changes, second) = ([Change](), 0)
    while second < end {
      let period = zone.rules.period(at: second)
      if period.offset != changes.last?.offset {
        changes.append(Change(second: second, offset: period.offset))
        #expect(second == 0 || zone.rules.period(at: second - 1).end == period.start)
      }
      second = period.end
    }
    return changes
  }

  /// Each line holds the local date and time just after a change, then the new offset.
  private func changes(inReport report: String) throws -> [Change] {
    var changes: [Change] = []
    for line in report.split(separator: "\n").dropFirst() {
      let fields = line.split(separator: "\t")
      let offset = try seconds(in: fields[2]) * (fields[2].hasPrefix("-") ? -1 : 1)
      let second =
        try changes.isEmpty ? 0 : at(String(fields[0])).seconds + seconds(in: fields[1]) - offset
      if offset != changes.last?.offset { changes.append(Change(second: second, offset: offset)) }
    }
    return changes
  }

  /// Reads `02`, `+0530` or `00:44:30`, ignoring the sign.
  private func seconds(in text: Substring) throws -> Int {
    let digits = try #require(Int((text.filter(\.isNumber) + "0000").prefix(6)))
    return digits / 10_000 * 3600 + digits / 100 % 100 * 60 + digits % 100
  }

  private func zdump(_ arguments: [String]) throws -> String {
    let (process, pipe) = (Process(), Pipe())
    process.executableURL = URL(fileURLWithPath: "/usr/bin/zdump")
    process.arguments = arguments
    process.standardOutput = pipe
    try process.run()
    return String(utf8: try #require(try pipe.fileHandleForReading.readToEnd()))
  }
}
