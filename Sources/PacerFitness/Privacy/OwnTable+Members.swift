import PacerStore

/// What export and purge read from the schema.
extension OwnTable {
  static let members: String = "pacer_members"
  static let inboxPrefix: String = "pacer_inbox_"

  /// The column that says whose data a row is: `member`, or in a table that is only about coaches,
  /// the one that names the coach.
  var owner: Column? {
    let links: [Column] = columns.filter { $0.target == Self.members }
    return links.first { $0.name == "member" } ?? links.first(where: \.isRequired)
  }

  /// In an inbox, the rows that name this member, whether as text, as a number or as bytes.
  func reports(about id: MemberID) -> SQL? {
    guard name.hasPrefix(Self.inboxPrefix), has("member") else { return nil }
    return """
      (trim(CAST(member AS TEXT), char(9, 10, 13, 32)) = \(id)
        OR typeof(member) = 'real' AND CAST(CAST(member AS INTEGER) AS TEXT) = \(id))
      """
  }

  func has(_ column: String) -> Bool { columns.contains { $0.name == column } }
}
