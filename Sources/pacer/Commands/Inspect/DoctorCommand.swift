import PacerEngine
import PacerSystem

struct DoctorCommand: Command {
  let manual: Manual = .init(
    name: "doctor",
    summary: "Examine the installation, and say how to mend what is wrong",
    details: """
      Each finding is ok, warn or fail, and only a fail makes the exit status 1. It repairs nothing
      and contacts no provider. Run it as the daemon's user, to see what the daemon sees.
      """,
    examples: ["pacer doctor", "pacer doctor --json"])

  func run(_ call: Call) throws {
    let doctor = try Doctor(call.arguments)
    let failures: Int = doctor.count(.fail)
    try call.show(
      [
        "ok": failures == 0, "failures": failures, "warnings": doctor.count(.warn),
        "findings": doctor.findings,
      ] as JSON, orText: Self.render(doctor.findings))
    if failures > 0 { throw Failure.work("\(failures.counting("check")) failed") }
  }

  private static func render(_ findings: [Finding]) -> String {
    let width: Int = (findings.map(\.check.count).max() ?? 0) + 2
    return findings.flatMap { finding -> [String] in
      let lead: String = finding.level.rawValue.filled(to: 6) + finding.check.filled(to: width)
      let remedy: [String] = finding.remedy.map { ["".filled(to: lead.count) + $0] } ?? []
      return [lead + finding.detail] + remedy
    }.joined(separator: "\n")
  }
}
