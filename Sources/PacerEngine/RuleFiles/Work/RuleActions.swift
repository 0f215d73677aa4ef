import PacerStore
import PacerSystem
import PacerTime

/// What a rule does at one deadline, besides writing its event.
final class RuleActions {
  let newChain: Chain
  private let rule: RowRule
  /// Where its command or URL is queued, and for which process if only one may run it.
  private let tasks: RunQueue?
  private let owner: ProcessIdentity?
  private let needsWholeRow: Bool

  /// A longer text is kept with a message only if its words use it.
  private static let longestSpareValue: Int = 1000

  init(of rule: RowRule, tasks: RunQueue?, reservedFor owner: ProcessIdentity?) {
    (self.rule, self.tasks, self.owner) = (rule, tasks, owner)
    newChain = Chain().through(rule.job)
    needsWholeRow =
      tasks != nil || rule.message != nil || rule.script?.text.contains(":row") == true
  }

  func perform(for row: RuleRow, _ deadline: RowDeadline, dueAt: Instant, _ bound: BoundRule) throws
  {
    let db: Transaction = bound.db
    let whole: JSON = needsWholeRow ? try bound.table.json(of: row.key, in: db) : .null
    if let script = rule.script {
      let values: [SQLValue] = [
        row.key, row.memberID.stored, dueAt.sqlValue, db.now.sqlValue,
        needsWholeRow ? whole.sqlValue : .null,
      ]
      _ = try db.within(rule.scriptTimeout) {
        try db.run(script, parameters: RowRule.parameters, values: values)
      }
    }
    if let message = rule.message, let id = row.memberID {
      guard let subject = row.subject else {
        throw Failure.work("no member has the id \(id.quoted) yet")
      }
      // What the rule's own SQL did to the row is no reason to drop the message. Nor is a column
      // that has rolled on, unless the message was to come before that.
      let isReread: Bool = row.hasRolledOn ? row.value ?? dueAt <= dueAt : rule.script != nil
      let left: RuleRow? = isReread ? try bound.row(row.key, isJudged: false) : row
      let origin: MessageOrigin? = deadline.id.flatMap { id in
        left?.subject == subject
          ? MessageOrigin(job: rule.job, deadline: id, value: left?.value) : nil
      }
      try bound.host.queue(
        message.kind, to: subject, values: values(for: message, from: whole, bound.table),
        about: (bound.table.label, row.key.json), origin: origin, in: db)
    }
    try tasks?.add(
      .task, scheduledAt: dueAt, payload: Payload(parsing: whole.text).text, about: row.subject,
      owner: owner, in: db)
  }

  private func values(for message: RuleMessage, from row: JSON, _ table: RuleTable) throws -> JSON {
    let all: JSON = table.values(in: row)
    try message.requireValues(among: all.fields.map(\.name))
    return .object(
      try all.fields.compactMap { field in
        let uses: [Placeholder] = message.placeholders.filter { $0.name == field.name }
        guard uses.contains(where: \.isTime) else {
          let isSpare: Bool =
            !Sensitivity.looksSecret(field.name)
            && field.value.plainText.utf8.count <= Self.longestSpareValue
          return !uses.isEmpty || isSpare ? field : nil
        }
        let text: String = field.value.plainText
        return switch try locating(field.name, { try StoredTime(stored: .text(text)) }) {
        case .instant(let instant): JSON.Field(field.name, instant)
        case .date(let date): JSON.Field(field.name, date)
        case nil: JSON.Field(field.name, JSON.null)
        }
      })
  }
}

extension Event {
  /// As in `abandoned-cart fired for carts:7.`, if a rule file wrote it.
  package var firingInWords: String? {
    guard let job = data["job"].string, let table = data["table"].string, data["key"] != .null
    else { return nil }
    return "\(job) fired for \(table):\(data["key"].plainText)."
  }
}
