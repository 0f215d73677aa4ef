import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Adds a member, or changes the columns that are given.
package enum MemberInbox {
  package static let allRows: SQL = "SELECT 'members' AS inbox, entry FROM pacer_inbox_members"

  /// The inbox rows that give this id, email or phone. The match is loose, which is harmless: a row
  /// that matches by mistake is only applied sooner.
  static func rows(naming name: String) -> SQL {
    """
    \(allRows) WHERE lower(\(name.trimmed)) IN (
      lower(trim(member)), CAST(CAST(member AS INTEGER) AS TEXT), lower(trim(email)),
      replace(replace(replace(replace(phone, ' ', ''), '-', ''), '(', ''), ')', ''))
    """
  }

  static func apply(_ entry: InboxEntry, app: Fitness, in db: Transaction) throws {
    let id: MemberID = try entry.required("member")
    var fields: MemberFields = try fields(of: entry, in: app.scope(db))
    fields.id = id
    let time: Instant = try entry.time()
    guard let member = try app.scope(db).members.find(id) else {
      try Authority.service.requireToGrant(fields.role)
      try app.scope(db, asOf: time).members.create(fields)
      return
    }
    // A change cannot slip in before something that has already happened to the member.
    let latest: Instant = try db.events.lastEffect(on: member.key) ?? time
    let scope: Scope = app.scope(db, asOf: max(time, latest))
    // An app may resend all its users. A row that changes nothing is accepted even for an admin or
    // a deleted member, whom the app may not alter.
    let isGuarded: Bool = member.role == .admin || member.status == .deleted
    if isGuarded, try !scope.members.isChanged(scope.settled(member.key), by: fields) { return }
    try Authority.service.require(.alter, on: member.key, in: scope)
    try Authority.service.requireToGrant(fields.role)
    try scope.members.update(member.key, with: fields)
  }

  private static func fields(of entry: InboxEntry, in scope: Scope) throws -> MemberFields {
    let row = MemberRowRead(entry)
    try scope.runHooks(on: row)
    for field in scope.app.features.fields {
      guard let text = try entry.text(field.name) else { continue }
      try locating(field.name) { try row.fields.set(field, to: text.trimmed) }
    }
    row.fields.joined = try entry.instant("joined_at").map(LocalMoment.exact)
    return row.fields
  }

}
