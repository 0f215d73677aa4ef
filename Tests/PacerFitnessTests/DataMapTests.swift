import PacerEngine
import PacerMembers
import PacerStore
import Testing

@testable import PacerFitness

struct DataMapTests {
  @Test func everyTableIsDeclaredWithItsLinksAndSecrets() throws {
    let (world, sara) = try World.withAccount()
    try world.store.read { db in
      let tables = try OwnTable.all(in: db)
      #expect(FeatureSet.fitness.tables.map(\.name).sorted() == tables.map(\.name))
      let person = try #require(try DataSubject(sara, in: world.app.scope(db)))
      for (table, entry) in zip(tables, FeatureSet.fitness.tables.sorted { $0.name < $1.name }) {
        let declared = Set(entry.sensitivity.personal + entry.sensitivity.secret)
        #expect(declared.isSubset(of: table.columns.map(\.name)), "\(table.name)")
        let conditions = entry.links.map { $0.rows(person).text }
        for column in table.columns {
          let place: Comment = "\(table.name).\(column.name)"
          if column.target == "pacer_members" {
            #expect(conditions.contains("\(column.name) = ?"), place)
          }
          if ["email", "phone", "address", "password_hash"].contains(column.name) {
            #expect(declared.contains(column.name), place)
          }
        }
      }
    }
  }

  @Test func anIndexFindsAMembersRowsOutsideTheInboxes() throws {
    let (world, sara) = try World.withAccount()
    try world.store.read { db in
      let person = try #require(try DataSubject(sara, in: world.app.scope(db)))
      for table in FeatureSet.fitness.tables where !table.name.hasPrefix("pacer_inbox") {
        for link in table.links {
          let query: SQL =
            "EXPLAIN QUERY PLAN SELECT 1 FROM \(table.sql) WHERE \(link.rows(person))"
          let steps = try db.all(query) { try $0[3] as String }
          #expect(!steps.contains { $0.hasPrefix("SCAN \(table.name)") }, "\(query.text)")
        }
      }
    }
  }
}
