import PacerEngine
import PacerStore
import PacerSystem

extension Privacy {
  /// Everything that the store holds as this member's own, with a list for each table.
  package func export(_ member: Member) throws -> JSON {
    var data: JSON = [:]
    for table in try OwnTable.all(in: db) {
      guard let rows = condition(on: table, for: member) else { continue }
      let columns: SQL = table.columns.filter { !$0.isSecret && $0.name != table.owner?.name }
        .map(\.exported).joined(by: ", ")
      let records: [JSON] = try db.records(
        """
        SELECT \(columns.text.isEmpty ? "1 AS present" : columns)
        FROM \(table.sql) d WHERE \(rows)
        """
      )
      data[String(table.name.dropFirst("pacer_".count))] = .array(records.map(Self.unfolded))
    }
    return [
      "exported_at": now, "member": try scope.members.profile(of: member),
      "deletion": try status(of: member.key), "data": data,
    ]
  }

  private func condition(on table: OwnTable, for member: Member) -> SQL? {
    if table.name == "pacer_routines" {
      return """
        member = \(member.key)
        OR key IN (SELECT routine FROM pacer_plans WHERE member = \(member.key))
        """
    }
    if table.name == OwnTable.members { return "key = \(member.key)" }
    guard let owner = table.owner else { return table.reports(about: member.id) }
    return "\(owner.sql) = \(member.key)"
  }

  private static let jsonColumns: Set<String> = [
    "data", "before", "after", "answer", "receipt", "workouts",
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

extension Audit {
  /// Apart from the export itself, which is too long a read for the write lock.
  package func recordExport(of member: MemberKey, by actor: Actor) throws {
    try record("member.export", on: "member", by: actor, member: member)
  }
}

extension OwnTable.Column {
  fileprivate var isSecret: Bool {
    isBlob || ["hash", "digest", "secret"].contains { name.contains($0) }
  }

  /// Other people appear by their public id, and by nothing else.
  fileprivate var exported: SQL {
    guard target == OwnTable.members else { return sql }
    return "(SELECT m.id FROM pacer_members m WHERE m.key = d.\(sql)) AS \(sql)"
  }
}
