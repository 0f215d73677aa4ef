import PacerEngine
import PacerStore
import Testing

@testable import PacerFitness

struct DataMapTests {
  @Test func everyTableIsDeclaredWithItsLinksAndSecrets() throws {
    let (world, sara) = try World.withAccount()
    try world.store.read { db in
      let tables = try OwnTable.all(in: db)
      #expect(DataMap.tables.map(\.name).sorted() == tables.map(\.name))
      let person = try Person(sara, in: db)
      for (table, entry) in zip(tables, DataMap.tables.sorted { $0.name < $1.name }) {
        let declared = Set(entry.sensitivity.personal + entry.sensitivity.secret)
        #expect(declared.isSubset(of: table.columns.map(\.name)), "\(table.name)")
        let conditions = entry.ties.map { $0.rows(person).text }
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
}
