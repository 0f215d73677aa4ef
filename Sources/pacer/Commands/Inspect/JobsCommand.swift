import PacerEngine
import PacerSystem

struct JobsCommand: Command {
  let manual: Manual = Manual(
    name: "jobs",
    summary: "List the jobs, with their last and next run",
    examples: ["pacer jobs", "pacer jobs --json"])

  private static let table: Table = Table(
    [
      "name", "state", "next_due_at",
      Table.Column("last run") { $0["last_run"]["started_at"] },
      Table.Column("outcome") { $0["last_run"]["state"] }, "when",
    ], whenEmpty: "There are no jobs.")

  func run(_ call: Call) throws {
    let session: Session = try call.open()
    try call.show(session.catalog.report(from: session.store), as: Self.table)
  }
}

struct JobSecretCommand: Command {
  let manual: Manual = Manual(
    name: "jobs secret",
    summary: "Print the secret that signs URL jobs which have none of their own",
    details: "It is derived from the store's key file, so it changes when that key is rotated.",
    examples: ["pacer jobs secret"])

  func run(_ call: Call) throws {
    let product: Product = try call.open().product
    try product.key.requireSound()
    let secret: String = product.catalog.surroundings.secret.written.revealed
    try call.show(["secret": secret] as JSON, orText: secret)
  }
}
