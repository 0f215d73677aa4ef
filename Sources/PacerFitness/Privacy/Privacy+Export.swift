import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct MemberExport: Record {
  let exportedAt: Instant
  let member: MemberProfile
  let deletion: DeletionStatus?
  /// The rows of each table, by its name.
  let data: [String: [[String: JSON]]]
}

extension Privacy {
  /// Everything that the store holds as this member's own, as JSON with a list for each table. It
  /// comes a row at a time, so that its size costs no memory.
  fileprivate func export(_ member: Member, to write: (String) throws -> Void) throws {
    let head = MemberExport(
      exportedAt: now, member: try scope.members.profile(of: member),
      deletion: try status(where: "member = \(member.key)"), data: [:])
    // Drop the closing braces of `data` and of the whole object, so that the tables can follow.
    try write(String(head.json.text.dropLast(2)))
    var beforeTable: String = ""
    guard let subject = try DataSubject(member.key, in: scope) else { throw Refusal.memberDeleted }
    let declared: [OwnedTable] = try scope.app.features.tables(in: db)
    for table in try OwnTable.all(in: db) {
      guard let entry = declared.first(where: { $0.name == table.name }),
        case let links = entry.links.filter(\.isExported), !links.isEmpty
      else { continue }
      let rows: SQL = links.map { $0.rows(subject) }.joined(by: " OR ")
      // The `member` column would only repeat this member's id, so it is left out, unless the table
      // also exports rows that name them in another column, such as `coach`.
      let columns: SQL = table.columns.filter { column in
        let isOwner: Bool = column.name == "member" && column.target != nil && links.count == 1
        return !entry.sensitivity.hides(column) && !isOwner
      }.map(\.exported).joined(by: ", ")
      try write(beforeTable + String(table.name.dropFirst("pacer_".count)).json.text + ":[")
      var beforeRow: String = ""
      let shown: SQL = columns.text.isEmpty ? "1 AS present" : columns
      try db.each("SELECT \(shown) FROM \(table.sql) d WHERE \(rows)") { row in
        try write(beforeRow + Self.unfolded(row.untyped).merging(entry.unpack(row)).text)
        beforeRow = ","
      }
      try write("]")
      beforeTable = ","
    }
    try write("}}")
  }

  private static let jsonColumns: Set<String> = [
    "data", "before", "after", "answer", "workouts",
  ]

  /// An inbox takes any text, and what is not JSON is given as it stands.
  private static func unfolded(_ record: JSON) -> JSON {
    .object(
      record.fields.map { field in
        guard jsonColumns.contains(field.name), let text = field.value.string else { return field }
        return JSON.Field(field.name, (try? JSON(parsing: text)) ?? field.value)
      })
  }
}

extension Fitness {
  /// Gives `write` the member's data in pieces of about 64 KiB, and audits that.
  package func export(
    _ member: MemberKey, by actor: Actor, from store: Store, to write: (String) throws -> Void
  ) throws {
    // Settle and audit in a short write of their own, since the export takes too long to hold the
    // write lock.
    try self.write(to: store) { scope in
      _ = try scope.settled(member)
      try scope.db.audit.record("member.export", on: "member", by: actor, about: member)
    }
    var piece: String = ""
    try read(from: store) { scope in
      try scope.privacy.export(scope.members.get(member)) { text in
        piece += text
        guard piece.utf8.count >= 64 << 10 else { return }
        try write(piece)
        piece = ""
      }
    }
    try write(piece)
  }
}

extension OwnTable.Column {
  /// Other people appear by their public id, and by nothing else.
  fileprivate var exported: SQL {
    guard target == "pacer_members" else { return sql }
    return "(SELECT m.id FROM pacer_members m WHERE m.key = d.\(sql)) AS \(sql)"
  }
}
