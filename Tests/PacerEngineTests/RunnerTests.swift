import PacerStore
import PacerSystem
import PacerTime
import Synchronization
import Testing

@testable import PacerEngine

/// Finds the disk full for the runs that it is told of.
private final class Cramped: Action {
  let cramped = Mutex<Set<Int64>>([])

  func perform(_ attempt: Attempt) throws -> Outcome {
    guard cramped.withLock({ $0.contains(attempt.run.key.rawValue) }) else { return .success("") }
    throw Failure.system("cannot write", code: 28)
  }
}

struct RunnerTests {
  @Test func anInterruptedRunRestsItsJobForLongerEachTimeAndNeverFails() throws {
    let (rig, action) = (try Rig(), Cramped())
    action.cramped.withLock { $0 = [1] }
    rig.builtIn = [BuiltInJob("job", .action(action))]
    try rig.addTasks("job")
    try rig.restart(["job": ""])
    for seconds in [1, 2, 4, 8] + Array(repeating: 16, count: 20) {
      try rig.runThreads()
      try rig.step(after: .seconds(seconds) - .milliseconds(1))
      #expect(try rig.states() == ["queued"])
      try rig.step(after: .milliseconds(1))
      #expect(try rig.states() == ["running"])
    }
    action.cramped.withLock { $0 = [] }
    try rig.runThreads()
    #expect(try rig.states() == ["succeeded"])
  }

  @Test func aTaskThatIsAlwaysInterruptedKeepsItsPlaceAtFirstAndThenLetsOthersBy() throws {
    let (rig, action) = (try Rig(), Cramped())
    action.cramped.withLock { $0 = [1] }
    rig.builtIn = [BuiltInJob("job", .action(action))]
    try rig.addTasks("job", 2)
    rig.clock.advance(by: .seconds(1))
    try rig.restart(["job": ""])
    for _ in 0..<5 {
      try rig.runThreads()
      try rig.step(after: .minutes(1))
    }
    #expect(
      try rig.column("SELECT run FROM pacer_run_attempts ORDER BY rowid") == [
        "1", "1", "1", "1", "2",
      ])
  }

  @Test func aRunThatKillsItsProcessTakesNoOtherWithIt() throws {
    let rig = try Rig()
    let files = ["a": "SQL=SELECT 1\nConcurrency=16", "b": "SQL=SELECT 1"]
    try rig.addTasks("a", 4)
    try rig.addTasks("b")
    try rig.restart(files)
    for _ in 0..<20 {
      try rig.step(after: .minutes(1))
      let isFatal = try rig.states()[0] == "running"
      if isFatal { try rig.restart(files) } else { try rig.runThreads() }
    }
    #expect(try rig.states() == ["failed"] + Array(repeating: "succeeded", count: 4))
  }

  @Test func aCommandThatWasClaimedButNeverBegunIsFreeToStartAgain() throws {
    let rig = try Rig()
    try rig.addTasks("job")
    for _ in 0..<2 { try rig.restart(["job": "Command=true"]) }
    try rig.step(after: .seconds(1))
    #expect(try rig.column("SELECT state FROM pacer_run_attempts") == ["interrupted"])
    #expect(try rig.running() == ["job"])
  }

  @Test func sqlThatIsCancelledWhileItWaitsForItsTurnChangesNothing() throws {
    let rig = try Rig()
    try rig.addTasks("job")
    try rig.restart(["job": "SQL=CREATE TABLE made (n)"])
    try rig.store.write { try $0.runs.cancel(RunKey(rawValue: 1), by: "user:test") }
    try rig.runThreads()
    #expect(try rig.states() == ["cancelled"])
    #expect(try rig.column("SELECT name FROM sqlite_schema WHERE name = 'made'") == [])
  }

  @Test func theLastThirdOfTheRunsIsForJobsWithNoneGoing() throws {
    let rig = try Rig()
    let names = ["a", "b", "c", "d"]
    for name in names { try rig.addTasks(JobName(rawValue: name), 9) }
    let files = Dictionary(uniqueKeysWithValues: names.map { ($0, "SQL=SELECT 1\nConcurrency=9") })
    try rig.restart(files, mostRuns: 6)
    #expect(try rig.running() == ["a", "a", "a", "a", "b", "c"])
  }

  @Test func aDamagedRunHoldsUpNoOtherJob() throws {
    let rig = try Rig()
    try rig.addTasks("a")
    try rig.addTasks("b")
    try rig.store.write { try $0.run("UPDATE pacer_runs SET trigger = '?' WHERE job = 'a'") }
    try rig.restart(["a": "SQL=SELECT 1", "b": "SQL=SELECT 1"])
    try rig.runThreads()
    #expect(try rig.states() == ["queued", "succeeded"])
  }
}
