import PacerEngine
import PacerStore
import PacerSystem

struct EventsCommand: Command {
  private static let type: Option = .init("type", "TYPE", help: "Only this type: quota.reset, ...")
  private static let after: Option = .init("after", "ID", help: "Only events after this one")
  private static let follow: Option = .init("follow", help: "Keep printing as events happen")
  private static let pageSize: Int = 1000

  let manual: Manual = .init(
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
    let runtime: Runtime = try call.open()
    let filter = Events.Filter(
      type: type.map(EventType.init(rawValue:)), subject: try call.member(in: runtime))
    let sleeper: Sleeper? = call.arguments.has(Self.follow) ? Sleeper(store: runtime.store) : nil
    var hasPrinted: Bool = false
    while remaining > 0 {
      try sleeper?.mark()
      let size: Int = min(remaining, Self.pageSize)
      let (page, latest): ([Event], EventKey) = try runtime.store.read {
        (try $0.events.page(after: cursor, matching: filter, limit: size), try $0.events.latest())
      }
      try Output.write(page.map { (call.wantsJSON ? $0.json.text : Self.line($0)) + "\n" }.joined())
      remaining -= page.count
      hasPrinted = hasPrinted || !page.isEmpty
      cursor = page.count == size ? page.last?.id : max(latest, cursor ?? latest)
      if page.count == size { continue }
      guard let sleeper else { break }
      try sleeper.sleep(for: nil, orUntil: [])
    }
    if !hasPrinted, let type { try suggest(type, in: runtime) }
  }

  private static func line(_ event: Event) -> String {
    let cells: [String] = [
      event.dueAt.description.filled(to: 24), event.type.rawValue.printable.filled(to: 24),
      event.member.json.forPeople.filled(to: 10), event.data.forPeople,
    ]
    return cells.joined(separator: "  ").trimmed
  }

  /// A type with no events is no error, but it may be a slip.
  private func suggest(_ type: String, in runtime: Runtime) throws {
    let known: [String] = try runtime.store.read { try $0.events.recentTypes() }.map(\.rawValue)
    if !known.contains(type), let nearest = nearestName(to: type, among: known) {
      Output.note("No event has the type \(type.quoted). Did you mean '\(nearest)'?")
    }
  }
}
