import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem

struct SchemaCommand: Command {
  let manual: Manual = .init(
    name: "schema",
    summary: "Print SQL that adds Pacer's tables and views to a test database",
    details: """
      The database becomes a sandbox store, so keep this out of the app's migrations. It needs no
      store or settings, and running it twice changes nothing.
      """,
    examples: ["pacer schema | sqlite3 test.db"])

  func run(_ call: Call) throws {
    let migrations: Migrations = FeatureSet.fitness.migrations
    let script: String = try StoreSchema(migrations).script()
    try call.show(["format": migrations.latest, "sql": script] as JSON, orText: script)
  }
}
