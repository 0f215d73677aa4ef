import PacerStore
import PacerSystem

/// A table as its owner declares it: whose its rows are, and which columns need care. Export, purge
/// and dry runs all go by this, and none of them searches text.
package struct OwnedTable: Sendable {
  package let name: String
  package let links: [DataLink]
  package let sensitivity: Sensitivity
  /// Whether its rows let someone sign in, steer messages, or state something in the member's name.
  /// Such rows are deleted when an unproved sign-up passes to the real owner of its address.
  let speaksForOwner: Bool
  /// What becomes of its rows in an anonymised copy. Unless it says, any that may hold something
  /// personal or secret are deleted.
  package let anonymised: DataLink.Fate
  /// The columns of a row that are stored packed, as an export shows them.
  package let unpack: @Sendable (Row) throws -> JSON

  package var sql: SQL { SQL(trusted: name) }

  /// Empty `links` mean that the table holds no member's data, or identifies members only by a key
  /// or a keyed digest.
  package init(
    _ name: String, _ links: [DataLink] = [.own], personal: [String] = [], secret: [String] = [],
    speaksForOwner: Bool = false, anonymised: DataLink.Fate? = nil,
    unpack: @escaping @Sendable (Row) throws -> JSON = { _ in [:] }
  ) {
    self.unpack = unpack
    self.anonymised = anonymised ?? (personal.isEmpty && secret.isEmpty ? .kept : .deleted)
    self.name = name
    self.links = links
    sensitivity = Sensitivity(personal: personal, secret: secret)
    self.speaksForOwner = speaksForOwner
  }
}

extension FeatureSet {
  /// In the order of a purge. The Members feature's tables come last, ending with `pacer_members`.
  package var tables: [OwnedTable] {
    OwnedTable.ofLowerModules + all.dropFirst().flatMap(\.tables) + all.prefix(1).flatMap(\.tables)
  }

  /// The declared tables, plus any table of Pacer's that no feature declares. The links of an
  /// undeclared table are inferred from its REFERENCES clauses.
  package func tables(in db: Transaction) throws -> [OwnedTable] {
    let declared: [OwnedTable] = tables
    return try OwnTable.all(in: db, except: Set(declared.map(\.name))).map { table in
      let references: [OwnTable.Column] = table.columns.filter { $0.target == Members.table.text }
      let links: [DataLink] = references.map { column in
        guard column.name != "member" else { return .own }
        return column.isRequired
          ? .key(column.sql) : DataLink.key(column.sql).erased(by: "\(column.sql) = NULL")
      }
      return OwnedTable(table.name, links, secret: Sensitivity(guessedFor: table).secret)
    } + declared
  }

  package func sensitivity(of table: OwnTable) -> Sensitivity {
    tables.first { $0.name == table.name }?.sensitivity ?? Sensitivity(guessedFor: table)
  }
}
