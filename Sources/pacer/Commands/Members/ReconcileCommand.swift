import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem

struct ReconcileCommand: Command {
  private static let deleteMissing: Option = .init(
    "delete-missing", help: "Go ahead with the deletions that are held")

  let manual: Manual = .init(
    name: "members reconcile",
    summary: "Compare the members with the app's table of users",
    details: """
      For [Members] Table=. It applies what differs, and lists the rows that have a bad value. If
      a large share of the members have lost their rows, it deletes none of them and exits 1.
      """,
    options: [deleteMissing, .limit],
    examples: ["pacer members reconcile", "pacer members reconcile --delete-missing"])

  func run(_ call: Call) throws {
    let limit: Int = try call.limit(default: 50)
    let runtime: Runtime = try call.open()
    guard let survey = try runtime.read({ try $0.memberTable.survey() }) else {
      throw Failure.input("the members follow no table", remedy: "Set Table= under [Members].")
    }
    if call.arguments.has(Self.deleteMissing) {
      try runtime.write { try $0.memberTable.confirmDeletions(by: call.actor) }
    }
    let job: JobName = MemberTable.job
    let work: [WorkDone] = try ManualRun(of: job.rawValue, in: runtime.catalog, by: call.actor)
      .perform(on: runtime.store, stoppingOn: Signals()).work
    let changed: Int = work.first { $0.job == job }?.items ?? 0
    let (faults, count, held): ([String], Int, StuckWork?) = try runtime.read { scope in
      (
        try scope.db.setAside.list(job: job, limit: limit).map(\.reason),
        try scope.db.setAside.count(job: job), try scope.memberTable.stuckWork().first
      )
    }
    let summary: String =
      "\(changed.counting("member")) changed. \(survey.map.table.printable) has "
      + "\(count.counting("row")) with a bad value\(count > 0 ? ":" : ".")"
    try call.show(
      [
        "table": survey.map.table, "changed": changed, "held": held?.count ?? 0, "bad_rows": count,
        "faults": faults,
      ] as JSON, orText: ([summary] + faults.map { "  " + $0.printable }).joined(separator: "\n"))
    if let held { throw Failure.work(held.detail, remedy: held.remedy) }
  }
}
