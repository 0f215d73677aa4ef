import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

struct VerifyCommand: Command {
  private static let repair: Option = .init("repair", help: "Mend what can safely be mended")
  private static let longOverdue: Span = .hours(1)

  let manual: Manual = .init(
    name: "verify", summary: "Audit the store against the rules",
    details: """
      It also compares each rule file's table with its deadlines. It exits 1 if anything is wrong,
      and without --repair it changes nothing. Each repair is in the audit log.
      """,
    options: [repair], examples: ["pacer verify", "pacer verify --repair --json"])

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let verification = Verification(runtime.fitness, of: runtime.store)
    let (catalog, store): (JobCatalog, Store) = (runtime.catalog, runtime.store)
    var repairs: Int = 0
    if call.arguments.has(Self.repair) {
      repairs = try catalog.rules.reduce(verification.repair(by: call.actor)) {
        try $0 + RuleAudit.repair($1, in: catalog, on: store, by: call.actor)
      }
    }
    let findings: [Damage] =
      try verification.findings()
      + catalog.rules.flatMap {
        Self.findings(of: try RuleAudit(of: $0, in: catalog, on: store), about: $0.job)
      } + unfinishedWork(in: runtime)
    let lines: [String] =
      (repairs > 0 ? ["Made \(repairs.counting("repair"))."] : [])
      + (findings.isEmpty ? ["Nothing is wrong."] : findings.map(Self.line))
    try call.show(
      ["ok": findings.isEmpty, "repaired": repairs, "findings": findings] as JSON,
      orText: lines.joined(separator: "\n"))
    guard findings.isEmpty else { throw Failure.work(findings.count.counting("finding")) }
  }

  private static func findings(of audit: RuleAudit, about job: JobName) -> [Damage] {
    let more: String = audit.count > audit.examples.count ? ", ..." : ""
    let examples: String = audit.examples.joined(separator: ", ").printable + more
    return [
      Damage(
        "rule", "rules that wait: \(job), since \(audit.fault?.cause ?? "")",
        count: audit.fault == nil ? 0 : 1,
        remedy: audit.fault?.remedy ?? "Mend the file or the table."),
      Damage(
        "rule-triggers", "rules whose triggers are gone: \(job)", count: audit.lacksTriggers ? 1 : 0
      ),
      Damage(
        "rule-deadlines", "rows whose deadline under \(job) is missing or wrong (\(examples))",
        count: audit.count),
    ].filter { $0.count > 0 }
  }

  private func unfinishedWork(in runtime: Runtime) throws -> [Damage] {
    let jobs: [JobReport] = try runtime.catalog.report(from: runtime.store)
    return try runtime.store.read { db in
      var findings: [Damage] = [
        Damage(
          "rejected", "inbox rows that were rejected", count: try db.arrivals.count(.rejected),
          remedy: "See 'pacer inbox'.")
      ]
      findings += try runtime.fitness.scope(db).memberTable.stuckWork().map {
        Damage(
          "member-table", "tables that members follow: \($0.detail)", count: 1,
          remedy: $0.remedy)
      }
      for job in jobs {
        let name: String = job.name.rawValue
        findings.append(
          Damage(
            "set-aside", "rows that \(name) set aside", count: job.setAside,
            remedy: "See why in 'pacer status', mend it, then run 'pacer run \(name)'."))
        guard let due = job.nextDueAt,
          db.now - due > Self.longOverdue,
          try Holds(in: db).endOfWait(for: runtime.catalog.job(named: name)) == nil
        else { continue }
        let isPaused: Bool = job.state == .paused
        findings.append(
          Damage(
            "overdue", "jobs that are long overdue: \(name), by \((db.now - due).rounded)",
            count: 1,
            remedy: isPaused ? "Run 'pacer resume \(name)'." : "Run 'pacer serve' or 'pacer tick'.")
        )
      }
      return findings.filter { $0.count > 0 }
    }
  }

  private static func line(for damage: Damage) -> String {
    let more: String = damage.count > damage.members.count ? ", ..." : ""
    let examples: String =
      damage.members.isEmpty ? "" : " (\(damage.members.json.forPeople)\(more))"
    return "\(damage.count.grouped.filled(to: 7)) \(damage.problem)\(examples). \(damage.remedy)"
  }
}
