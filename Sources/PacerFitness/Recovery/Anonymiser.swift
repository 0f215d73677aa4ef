import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// Takes what is personal out of a copy of the store. Pacer's tables say themselves what that is.
/// Of the app's, it knows addresses by sight, and the columns that members follow.
package struct Anonymiser: Operations {
  package let scope: Scope

  /// For the followed columns that hold health data.
  private static let standIns: [String: SQL] = [
    "gender": "'unspecified'", "age": "30", "weight": "70", "height": "170", "injuries": "'none'",
  ]
  /// Of a row of `pacer_members`. No country has this calling code.
  private static let phone: SQL = "printf('+999%09d', pacer_members.key)"

  package init(in scope: Scope) { self.scope = scope }

  /// Returns the app's tables, whose other columns stay as they are.
  package func run() throws -> [String] {
    let apps: [TableShape] = try TableShape.namesOfTheApps(in: db)
      .compactMap { try TableShape(named: $0, in: db) }
    let ordinary: [String] = try OwnTable.all(in: db, withTheApps: true).map(\.name)
    try withoutTriggersOnTheApps {
      if let map = try scope.memberTable.state()?.map { try anonymise(map) }
      for table in try scope.app.features.tables(in: db) {
        switch table.anonymised {
        case .kept: break
        case .deleted: try db.run("DELETE FROM \(table.sql)")
        case .changed(let change): try db.run("UPDATE \(table.sql) SET \(change)")
        }
      }
      let salt: [UInt8] = Random.bytes(32)
      try db.define("pacer_stand_in", arguments: 1) { values in
        Digest.hmacSHA256((values[0].asID ?? "").lowercased().bytes, key: salt).prefix(7)
          .reduce(0) { $0 << 8 | Int64($1) }
      }
      // The members' own phones go last, since the others are found by them.
      let members: String = Members.table.text
      for name in ordinary.filter({ $0 != members }) + [members] {
        try TableShape(named: name, in: db).map(replaceAddresses)
      }
    }
    return apps.map(\.name)
  }

  /// The app's triggers might copy each old value to a history, and Pacer's would note each row.
  private func withoutTriggersOnTheApps(_ body: () throws -> Void) throws {
    let triggers: [(name: String, sql: String)] = try db.all(
      "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' AND tbl_name NOT GLOB 'pacer_*'"
    ) { (try $0["name"], try $0["sql"]) }
    for trigger in triggers { try db.run("DROP TRIGGER \(SQL(name: trigger.name))") }
    try body()
    for trigger in triggers { try db.run(SQL(trusted: trigger.sql)) }
  }

  private func anonymise(_ map: TableMap) throws {
    guard let shape = try TableShape(named: map.table, in: db) else { return }
    let random: SQL = "lower(hex(randomblob(8)))"
    let member: SQL = "FROM pacer_members WHERE id = CAST(\(map.keyColumn) AS TEXT)"
    let number: SQL = "coalesce((SELECT key \(member)), 0) || ''"
    for column in shape.columns where !column.isGenerated && column.name != map.key {
      let source: TableMap.Source? = map.sources.first { $0.columns.contains(column.name) }
      let (name, isLast): (SQL, Bool) = (
        SQL(name: column.name), source?.columns.last == column.name
      )
      let standIn: SQL? =
        switch source?.field {
        case MemberField.fullName.name:
          source?.columns.count == 1 ? "'Member ' || \(number)" : isLast ? number : "'Member'"
        case MemberField.phone.name:
          "coalesce((SELECT \(Self.phone) \(member)), '+9991' || (abs(random()) % 99999999999))"
        // One that can be read is replaced along with every other copy of it.
        case MemberField.email.name: "iif(\(Self.isEmail(name)), \(name), \(random))"
        case MemberField.passwordHash.name: "'!' || \(random)"
        case let field?: Self.standIns[field]
        case nil where ["birth", "dob"].contains(where: column.name.lowercased().contains):
          "iif(typeof(\(name)) = 'text', '1990-01-01', 0)"
        case nil:
          Self.looksPersonal(column.name)
            ? "iif(typeof(\(name)) = 'text', '!' || \(random), \(name))" : nil
        }
      guard let standIn else { continue }
      try db.run("UPDATE \(SQL(name: map.table)) AS u SET \(name) = \(standIn) WHERE \(name) != ''")
    }
  }

  /// Each cell that is an email, or a member's phone. The same address gets the same stand-in.
  private func replaceAddresses(in shape: TableShape) throws {
    let table = SQL(name: shape.name)
    let isPacers: Bool = !shape.isTheApps
    for column in shape.columns
    where !column.isGenerated && !(isPacers && ["INTEGER", "REAL", "BLOB"].contains(column.type)) {
      let name = SQL(name: column.name)
      let phone: SQL = "(SELECT \(Self.phone) FROM pacer_members WHERE phone = u.\(name))"
      try db.run(
        """
        UPDATE \(table) AS u SET \(name) = iif(\(Self.isEmail(name)),
          printf('member-%x@example.invalid', pacer_stand_in(\(name))), \(phone))
        WHERE \(Self.isEmail(name)) OR \(name) GLOB '+[1-9]*' AND \(phone) IS NOT NULL
        """)
    }
  }

  private static func looksPersonal(_ column: String) -> Bool {
    Sensitivity.looksSecret(column)
      || ["name", "address", "phone"].contains(where: column.lowercased().contains)
  }

  private static func isEmail(_ column: SQL) -> SQL {
    """
    (typeof(\(column)) = 'text' AND \(column) GLOB '?*@?*.?*'
      AND trim(\(column)) NOT GLOB '*[ "/{]*')
    """
  }
}
