import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Adds a member or changes the columns that are given, unless the row names another action.
package enum MemberInbox {
  package static let allRows: SQL = "SELECT 'members' AS inbox, entry FROM pacer_inbox_members"

  /// The inbox rows that give this id, email or phone, or whose action may bring it. The match is
  /// loose, which is harmless: a row that matches by mistake is only applied sooner.
  static func rows(naming name: String) -> SQL {
    """
    \(allRows) WHERE action IS NOT NULL OR lower(\(name.trimmed)) IN (
      lower(\(DataLink.trimmed("member"))), CAST(CAST(member AS INTEGER) AS TEXT),
      lower(\(DataLink.trimmed("email"))),
      replace(replace(replace(replace(phone, ' ', ''), '-', ''), '(', ''), ')', ''))
    """
  }

  static func apply(_ entry: InboxEntry, app: Fitness, in db: Transaction) throws {
    let id: MemberID = try entry.required("member")
    if let action = try entry.text("action"), action.folded != "save" {
      let asked = MemberActionAsked(action: action.folded, member: id, entry: entry)
      guard try app.scope(db).askHooks(asked) else {
        throw Failure.unknown("action", action, among: ["save", "delete"])
      }
      return
    }
    let fields: MemberFields = try fields(of: entry, in: app.scope(db))
    let time: Instant = try entry.time()
    guard let member = try app.scope(db).members.find(id) else {
      try Authority.service.requireToGrant(fields.role)
      let scope: Scope = app.scope(db, asOf: time)
      return try scope.members.warn(scope.members.create(fields), of: fields)
    }
    let scope: Scope = try app.scope(db, changing: member, asOf: time)
    // An app may resend all its users. A row that changes nothing is accepted even for an admin or
    // a deleted member, whom the app may not alter.
    let isGuarded: Bool = member.role == .admin || member.status == .deleted
    if isGuarded, try !scope.members.isChanged(scope.settled(member.key), by: fields) { return }
    try Authority.service.require(.alter, on: member.key, in: scope)
    try Authority.service.requireToGrant(fields.role)
    try scope.members.warn(scope.members.update(member.key, with: fields), of: fields)
  }

  private static func fields(of entry: InboxEntry, in scope: Scope) throws -> MemberFields {
    let row = MemberRowRead(entry)
    try scope.runHooks(on: row)
    row.fields.id = try entry.required("member")
    for field in scope.app.features.fields where field != .phone {
      guard let text = try entry.text(field.name) else { continue }
      try locating(field.name) { try row.fields.set(field, to: text.trimmed) }
    }
    if let text = try entry.text("phone")?.trimmed, !MemberFields.isBlank(text) {
      row.fields.phone = try locating("phone") {
        try scope.members.phone(text, of: row.fields, in: nil)
      }
    }
    for name in try entry.text("clear")?.split(whereSeparator: ", ".contains) ?? [] {
      guard let field = scope.app.features.field(named: String(name)), field.isClearable else {
        let clearable: [String] = scope.app.features.fields.filter(\.isClearable).map(\.name)
        throw Failure.unknown("field to clear", String(name), among: clearable)
      }
      try row.fields.clear(field)
    }
    row.fields.joined = try entry.moment("joined_at")
    return try row.fields.resolved(in: scope, makesDo: true)
  }
}

extension InboxEntry {
  /// A bare date is the member's own.
  package func moment(_ column: String) throws -> LocalMoment? {
    try date(column).map { LocalMoment(.date($0)) } ?? instant(column).map(LocalMoment.exact)
  }
}

extension Members {
  /// Tells the app of a language that the fields gave and Pacer lacks.
  package func warn(_ member: Member, of fields: MemberFields) throws {
    guard let language = fields.lackingLanguage?.clipped(to: 20) else { return }
    try scope.record(
      "member.language_lacking", about: member.key, ["given": language, "used": member.language])
    db.log.warn("no such language, so the default is used", ["locale": language])
  }
}
