import PacerStore
import PacerSystem
import PacerTime
import Testing

@testable import PacerEngine

struct ScheduleTests {
  func job(_ schedule: String) -> [String: String] {
    ["job": "SQL=SELECT 1\nMissed=all\nSchedule=\(schedule)"]
  }

  func ran(_ rig: Rig) throws -> [String] {
    try rig.column("SELECT scheduled_at FROM pacer_runs WHERE state = 'succeeded' ORDER BY id")
      .map { String($0.dropFirst(5).prefix(11)) }
  }

  @Test(arguments: [
    ("0 3 * * *", "0 3,15 * * *", ["01-11T03:00", "01-12T03:00"]),
    ("0 3,15 * * *", "0 15 * * *", ["01-10T15:00", "01-11T15:00"]),
    ("@every 1s", "0 3 * * TUE", ["01-12T03:00"]),
    ("0 3 * * *", "0 4 * * *", []),
    ("0 3 * * *", "0 3 * * *\nTimeZone=Africa/Cairo", []),
    ("0 3 * * *", "0 5 * * *\nTimeZone=Africa/Cairo", ["01-11T03:00", "01-12T03:00"]),
  ])
  func afterAnEditOnlyTheTimesOfBothSchedulesRun(old: String, new: String, times: [String]) throws {
    let rig = try Rig()
    rig.clock.advance(by: .milliseconds(1))
    try rig.restart(job(old))
    rig.clock.set(try time("2027-01-12T12:30Z"))
    try rig.restart(job(new))
    try rig.tick(at: "2027-01-12T12:30Z")
    #expect(try ran(rig) == times)
  }

  @Test(arguments: [("03:00:30", ["01-11T03:00"]), ("03:05:00", [])])
  func aJobThatWasAwayMakesUpOnlyForAMoment(back: String, times: [String]) throws {
    let rig = try Rig()
    try rig.restart(job("0 3 * * *"))
    rig.clock.set(try time("2027-01-11T02:59:30Z"))
    try rig.restart([:])
    rig.clock.set(try time("2027-01-11T\(back)Z"))
    try rig.restart(job("0 3 * * *"))
    try rig.tick(at: "2027-01-11T04:00Z")
    #expect(try ran(rig) == times)
  }

  @Test func acceptingTheClockFreesSkippedTimesButRepeatsNoRun() throws {
    let rig = try Rig()
    try rig.restart(["job": "SQL=SELECT 1\nSchedule=0 3 * * *"])
    try rig.tick(at: "2027-01-12T12:00Z")
    try rig.tick(at: "2027-01-10T13:00Z")
    #expect(try rig.store.acceptClock(by: "user:test"))
    for day in 11...13 { try rig.tick(at: "2027-01-\(day)T03:00Z") }
    #expect(try ran(rig) == ["01-12T03:00", "01-11T03:00", "01-13T03:00"])
  }

  @Test func aBadFileStopsItsOwnJobAndNoOther() throws {
    let catalog = try Rig().catalog([
      "bad": "Schedule=61 * * * *\nCommand=true", "follower": "Command=true\nAfter=bad",
      "loop-a": "Command=true\nAfter=loop-b", "loop-b": "Command=true\nAfter=loop-a",
      "lost": "Command=true\nAfter=nobody",
    ])
    #expect(catalog.jobs.filter(\.isRunnable).map(\.name) == ["follower", "loop-b"])
    #expect(
      catalog.faults.map { $0.cause.cut(at: ":")?.before } == ["bad.job", "loop-a.job", "lost.job"])
  }
}
