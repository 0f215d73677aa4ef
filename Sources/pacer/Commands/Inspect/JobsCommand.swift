import PacerEngine
import PacerSystem

struct JobsCommand: Command {
  let manual: Manual = .init(
    name: "jobs",
    summary: "List the jobs, your own first, with their last and next run",
    examples: ["pacer jobs", "pacer jobs --json"])

  private static let table: Table<JobReport> = .init(
    [
      "name": \.name, "state": \.state, "next due": \.nextDueAt, "last run": \.lastRun?.startedAt,
      "outcome": \.lastRun?.state, "when": \.when,
    ], whenEmpty: "There are no jobs.")

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let jobs: [JobReport] = try runtime.catalog.report(from: runtime.store)
    try call.show(jobs.filter { !$0.builtIn } + jobs.filter(\.builtIn), as: Self.table)
  }
}

struct JobSecretCommand: Command {
  let manual: Manual = .init(
    name: "jobs secret",
    summary: "Print the secret that signs URL jobs which have none of their own",
    details: "It is derived from the store's key file, so it changes when that key is rotated.",
    examples: ["pacer jobs secret"])

  func run(_ call: Call) throws {
    let product: Product = try call.open().product
    try product.key.requireSound()
    let secret: String = product.catalog.services.secret.written.revealed
    try call.show(["secret": secret] as JSON, orText: secret)
  }
}
