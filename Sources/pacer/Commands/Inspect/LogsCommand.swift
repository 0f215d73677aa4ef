import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

struct LogsCommand: Command {
  private static let follow: Option = .init("follow", help: "Keep printing as the output comes")
  private static let pollInterval: Span = .milliseconds(100)

  let manual: Manual = .init(
    name: "logs", operands: ["JOB"],
    summary: "Print all the output of a job's latest run, or of a run named by its id",
    details: """
      Each attempt is printed in turn, and what Pacer itself says goes to standard error. Following
      a run ends with that run, and following a job goes on with its later runs. With --json, each
      attempt is one line, or with --follow each piece of one.
      """,
    options: [follow],
    examples: ["pacer logs backup", "pacer logs 42 --follow"])

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.openDespiteMistakes()
    if let id = Int64(call.operands[0]) {
      return try print(RunKey(rawValue: id), in: runtime, for: call)
    }
    let job: JobName = try runtime.jobName(call.operands[0])
    let sleeper: Sleeper? = call.arguments.has(Self.follow) ? Sleeper(store: runtime.store) : nil
    var last: RunKey?
    repeat {
      try sleeper?.mark()
      guard let run = try runtime.store.read({ try $0.runs.started(of: job, after: last) }) else {
        if sleeper == nil { Output.note("\(job) has no run in the history.") }
        try sleeper?.sleep(for: nil, orUntil: [])
        continue
      }
      try print(run, in: runtime, for: call)
      last = run
    } while sleeper != nil
  }

  private func print(_ key: RunKey, in runtime: Runtime, for call: Call) throws {
    var log = RunLog(of: key, in: runtime.catalog.services.logs)
    var (attempt, pending): (Int, [UInt8]) = (0, [])
    func flush() throws {
      guard !pending.isEmpty else { return }
      try Output.line(
        (["run": key, "attempt": attempt, "output": String(utf8: pending)] as JSON).text)
      pending = []
    }
    while true {
      let run: Run = try log.read(from: runtime.store) { piece in
        switch piece {
        case .attempt(let number):
          try flush()
          attempt = number
          if number > 1 { Output.note("-- attempt \(number)") }
        case .output(let bytes):
          if call.wantsJSON { pending += bytes } else { try Output.write(bytes) }
        }
      }
      try flush()
      guard call.arguments.has(Self.follow), !run.state.isFinished else {
        let result: String? = run.state.isFinished ? run.result?.printable : nil
        return Output.note(
          "-- \(run.job) \(run.state.rawValue)\(result.map { ": \($0)" } ?? "") (run \(key))")
      }
      Thread.sleep(microseconds: Int(Self.pollInterval.milliseconds) * 1000)
    }
  }
}
