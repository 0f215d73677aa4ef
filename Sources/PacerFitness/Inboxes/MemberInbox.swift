import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Adds a member, or changes the columns that are given.
struct MemberInbox: Inbox {
  let name: InboxName = "members"
  let app: Fitness

  private static let textFields: [MemberField] = [
    .email, .phone, .name, .timezone, .locale, .tier, .role, .coach, .quotaAnchor, .anchorDay,
    .passwordHash,
  ]

  static let allRows: SQL = "SELECT 'members' AS inbox, entry FROM pacer_inbox_members"

  /// Those that give this id, email or phone. A row too many is merely applied sooner.
  static func rows(naming name: String) -> SQL {
    """
    \(allRows) WHERE lower(\(name.trimmed)) IN (
      lower(trim(member)), CAST(CAST(member AS INTEGER) AS TEXT), lower(trim(email)),
      replace(replace(replace(replace(phone, ' ', ''), '-', ''), '(', ''), ')', ''))
    """
  }

  func apply(_ entry: InboxEntry, in db: Transaction) throws {
    let id: MemberID = try entry.required("member")
    var fields: MemberFields = try Self.fields(of: entry)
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
    // An app that reports all its users again has changed nobody, and is refused nothing.
    let isGuarded: Bool = member.role == .admin || member.status == .deleted
    if isGuarded, try !scope.members.isChanged(scope.settled(member.key), by: fields) { return }
    try Authority.service.require(.alter, on: member.key, in: scope)
    try Authority.service.requireToGrant(fields.role)
    try scope.members.update(member.key, with: fields)
  }

  private static func fields(of entry: InboxEntry) throws -> MemberFields {
    var fields: MemberFields = MemberFields()
    if let answers: JSON = try entry.value("intake") {
      fields.intake = try locating("intake") { try intake(from: answers) }
    }
    for field in textFields {
      guard let text = try entry.text(field.rawValue) else { continue }
      try locating(field.rawValue) { try fields.set(field, to: text.trimmed) }
    }
    fields.joined = try entry.instant("joined_at").map(LocalMoment.exact)
    fields.renews = try entry.instant("renews_at").map(LocalMoment.exact)
    return fields
  }

  private static func intake(from answers: JSON) throws -> Intake {
    guard case .object(let given) = answers else {
      throw Failure.input("this is not a JSON object", remedy: #"Write it like {"age": 31}."#)
    }
    for answer in given {
      if case .answer = MemberAttribute(named: answer.name) { continue }
      throw Failure.unknown(
        "question", answer.name, among: Intake.Question.allCases.map(\.rawValue))
    }
    return try MemberFields(json: answers).intake
  }
}
