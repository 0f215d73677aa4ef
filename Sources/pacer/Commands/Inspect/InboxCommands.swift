import PacerEngine
import PacerStore
import PacerSystem

struct InboxCommand: Command {
  private static let state: Option = .init("state", "STATE", help: "Only waiting, or rejected")

  let manual: Manual = .init(
    name: "inbox",
    summary: "List the app's inbox rows that are waiting or were rejected",
    details: "Each is the row of pacer_inbox_INBOX with that entry. Applied rows are deleted.",
    options: [state, .limit],
    examples: ["pacer inbox", "pacer inbox --state rejected --json"])

  private static let table: Table<Arrivals.Entry> = .init(
    [
      "id": \.id, "inbox": \.inbox, "entry": \.entry, "member": \.member, "state": \.state,
      "rejected": \.rejectedAt,
      "reason": \.reason,
    ], whenEmpty: "No inbox rows.")

  func run(_ call: Call) throws {
    let state: Arrivals.State? = try call.arguments.value(Self.state)
    let limit: Int = try call.limit(default: 50)
    let rows: [Arrivals.Entry] = try call.open().store.read {
      try $0.arrivals.list(state, limit: limit + 1)
    }
    try call.show(Array(rows.prefix(limit)), as: Self.table)
    if rows.count > limit { Output.note("There are more. Use --limit or --state.") }
  }
}

struct SetAsideCommand: Command {
  let manual: Manual = .init(
    name: "set-aside", summary: "List the rows that jobs could not settle, with the reasons",
    details: "Once the cause is mended, 'pacer run JOB' tries that job's rows again.",
    options: [.member, .limit], examples: ["pacer set-aside"])

  private static let table: Table<SetAside.Entry> = .init(
    ["job": \.job, "member": \.member, "at": \.at, "reason": \.reason],
    whenEmpty: "No row is set aside.")

  func run(_ call: Call) throws {
    let (runtime, limit): (Runtime, Int) = (try call.open(), try call.limit(default: 50))
    let member: SubjectKey? = try call.member(in: runtime)
    try call.show(
      runtime.store.read { try $0.setAside.list(subject: member, limit: limit) }, as: Self.table)
  }
}

/// Does one thing to the rejected rows that an admin names.
struct RejectedRowsCommand: Command {
  private static let all: Option = .init("all", help: "Every rejected row")

  static let retry: RejectedRowsCommand = .init(
    "retry", done: "retried", summary: "Let rejected inbox rows be applied again, in their order"
  ) { try $0.retry($1, by: $2) }

  static let discard: RejectedRowsCommand = .init(
    "discard", done: "discarded", summary: "Delete rejected inbox rows"
  ) { try $0.discard($1, by: $2) }

  let manual: Manual
  private let done: String
  private let change: @Sendable (Arrivals, ArrivalKey, Actor) throws -> Void

  private init(
    _ verb: String, done: String, summary: String,
    change: @escaping @Sendable (Arrivals, ArrivalKey, Actor) throws -> Void
  ) {
    manual = Manual(
      name: "inbox \(verb)", operands: ["[ID...]"], summary: summary, options: [Self.all],
      examples: ["pacer inbox \(verb) 12 13", "pacer inbox \(verb) --all"])
    self.done = done
    self.change = change
  }

  func run(_ call: Call) throws {
    let keys: [ArrivalKey] = Set(try call.operands.map(ArrivalKey.init(parsing:))).sorted()
    guard keys.isEmpty == call.arguments.has(Self.all) else {
      throw Failure.input("give either ids or --all", remedy: "'pacer inbox' lists the ids.")
    }
    let store: Store = try call.open().store
    let actor: Actor = call.actor
    func changeAll(_ keys: [ArrivalKey], in db: Transaction) throws -> Int {
      for key in keys { try change(db.arrivals, key, actor) }
      return keys.count
    }
    // The cursor keeps a row that the daemon rejects again from being taken twice.
    var cursor: ArrivalKey?
    let count: Int =
      try keys.isEmpty
      ? store.writeInBatches { db, limit in
        let batch: [ArrivalKey] = try db.arrivals.rejected(after: cursor, limit: limit)
        cursor = batch.last
        return try changeAll(batch, in: db)
      } : store.write { try changeAll(keys, in: $0) }
    try call.show(JSON.object([.init(done, count)]), orText: "\(count.counting("row")) \(done).")
  }
}
