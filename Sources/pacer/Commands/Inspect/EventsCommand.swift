import PacerEngine
import PacerStore
import PacerSystem

struct EventsCommand: Command {
  private static let type: Option = Option("type", "TYPE", help: "Only this type: quota.reset, ...")
  private static let after: Option = Option("after", "ID", help: "Only events after this one")
  private static let follow: Option = Option("follow", help: "Keep printing as events happen")
  private static let pageSize: Int = 1000

  let manual: Manual = Manual(
    name: "events",
    summary: "Print what has happened, oldest first",
    details: "With --json each event is one line: id, type, member, due_at, at, data.",
    options: [type, .member, after, .limit, follow],
    examples: [
      "pacer events --type quota.reset --json", "pacer events --member layla@example.com --follow",
    ])

  func run(_ call: Call) throws {
    var cursor: EventKey? = try call.arguments.value(Self.after)
    var remaining: Int = try call.limit(default: .max)
    let type: String? = try call.arguments.value(Self.type)
    let session: Session = try call.open()
    let filter: Events.Filter = Events.Filter(
      type: type.map(EventType.init(rawValue:)), member: try call.member(in: session))
    let sleeper: Sleeper? = call.arguments.has(Self.follow) ? Sleeper(store: session.store) : nil
    var hasPrinted: Bool = false
    while remaining > 0 {
      try sleeper?.mark()
      let size: Int = min(remaining, Self.pageSize)
      let (page, latest): ([JSON], EventKey) = try session.store.read {
        (try $0.events.page(after: cursor, matching: filter, limit: size), try $0.events.latest())
      }
      try Output.write(page.map { (call.wantsJSON ? $0.text : Self.line($0)) + "\n" }.joined())
      remaining -= page.count
      hasPrinted = hasPrinted || !page.isEmpty
      let last: EventKey? = page.last?["id"].int.map { EventKey(rawValue: Int64($0)) }
      cursor = page.count == size ? last : max(latest, cursor ?? latest)
      if page.count == size { continue }
      guard let sleeper else { break }
      try sleeper.sleep(for: nil, orUntil: [])
    }
    if !hasPrinted, let type { try suggest(type, in: session) }
  }

  static func line(_ event: JSON) -> String {
    let cells: [String] = [
      event["due_at"].forPeople.filled(to: 24), event["type"].forPeople.filled(to: 24),
      event["member"].forPeople.filled(to: 10), event["data"].forPeople,
    ]
    return cells.joined(separator: "  ").trimmed
  }

  /// A type with no events is no error, but it may be a slip.
  private func suggest(_ type: String, in session: Session) throws {
    let known: [String] = try session.store.read { try $0.events.recentTypes() }.map(\.rawValue)
    if !known.contains(type), let nearest = nearestName(to: type, among: known) {
      Output.note("No event has the type \(type.quoted). Did you mean '\(nearest)'?")
    }
  }
}
