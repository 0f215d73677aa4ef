import PacerEngine
import PacerStore
import PacerSystem

struct ImportJobsCommand: Command {
  private static let format: Option = .init(
    "format", "FORMAT", help: "crontab, cron.d or timer, where that cannot be told")
  private static let user: Option = .init(
    "user", "NAME", help: "Also take this user's jobs, to run as Pacer's", mayRepeat: true)
  private static let dryRun: Option = .init("dry-run", help: "Print the files, and write nothing")

  let manual: Manual = .init(
    name: "jobs import", operands: ["FILE"],
    summary: "Turn a crontab, a cron.d file or a .timer into job files",
    details: """
      The jobs keep their zone, shell, variables, input, mail and umask, and have no timeout. It
      names whatever it cannot carry over, and exits 1 if that is a whole job. Jobs that need root
      or another user stay with systemd or cron. No file is replaced. FILE may be - for a crontab.
      """,
    options: [format, user, dryRun],
    examples: ["crontab -l | pacer jobs import - --dry-run", "pacer jobs import export.timer"])

  private struct Result: Record {
    enum Fate: String, Choice {
      case written, unchanged, planned, left

      static let noun: String = "outcome"
    }

    let source: String
    let outcome: Fate
    let job: JobName?
    let path: String?
    /// Why it was left, or else what will differ.
    let notes: [String]
    let text: String?
  }

  func run(_ call: Call) throws {
    let path: String = call.operands[0] == "-" ? "/dev/stdin" : call.operands[0]
    let file = try ForeignFile(at: path, format: call.arguments.value(Self.format))
    guard !file.jobs.isEmpty else {
      throw Failure.input("\(path) has no job", remedy: "Check that it is the right file.")
    }
    let configuration = try Configuration(call.arguments)
    var folder = try JobsFolder(under: configuration, forJobsFrom: path)
    let users: [String?] =
      try call.arguments.all(Self.user) + ["pacer", configuration.location.serviceUser?.name]
    let known: [JobName?] = file.jobs.map { folder.recognise($0) }
    let results: [Result] = try zip(file.jobs, known).map { job, known in
      if let known {
        return Result(
          source: job.place, outcome: .unchanged, job: known, path: folder.path(of: known),
          notes: job.notes, text: job.text)
      }
      let stranger: String? = users.contains(job.user) ? nil : job.user?.printable
      let obstacle: String? =
        job.obstacle ?? folder.objection(to: job)
        ?? stranger.map {
          "It runs as \($0), so it stays with systemd or cron. If Pacer's user can do its work, "
            + "give --user \($0)."
        }
      if let obstacle {
        return Result(
          source: job.place, outcome: .left, job: nil, path: nil, notes: [obstacle], text: nil)
      }
      let isDry: Bool = call.arguments.has(Self.dryRun)
      let notes: [String] = job.notes + [folder.likeness(to: job)].compactMap { $0 }
      let name: JobName = try folder.add(job, isDry: isDry)
      return Result(
        source: job.place, outcome: isDry ? .planned : .written, job: name,
        path: folder.path(of: name), notes: notes, text: job.text)
    }
    try call.show(results, orText: Self.report(results))
    let left: Int = results.count { $0.outcome == .left }
    if left > 0 {
      throw Failure.work("\(left) of \(results.count.counting("job")) not carried over")
    }
  }

  private static func report(_ results: [Result]) -> String {
    let lines: [String] = results.flatMap { result -> [String] in
      let head: String =
        "\(result.source): \(result.outcome.rawValue) \(result.path ?? "where it is")".printable
      guard result.outcome == .planned else {
        return [head] + result.notes.map { "  ! " + $0.printable }
      }
      let text: String = result.text ?? ""
      return [head] + result.notes.filter { !text.contains($0.printable) }.map { "  ! " + $0 }
        + text.split(separator: "\n").map { "  " + $0.printable }
    }
    let next: String = """

      They run as Pacer's user, within its unit's limits; 'pacer run JOB' tries one. Take them out
      of cron or disable the timer, or both will run them. Then run 'pacer check' and reload Pacer.
      """
    return (lines + (results.contains { $0.outcome == .written } ? [next] : []))
      .joined(separator: "\n")
  }
}
