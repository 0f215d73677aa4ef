import PacerStore
import PacerTime

/// Holds the store to the model. The engine chooses when a due deadline settles; the model says
/// which must come next for each member, and what must come of it.
final class Checker {
  var people: [Int64: Person] = [:]
  var isClockWild: Bool = false
  private(set) var ledger: Ledger = Ledger()
  private let machine: Machine
  private var lastEvent: Int64 = 0
  private var history: [Int64: Set<Effect>] = [:]
  private var purgedMessages: Set<Int64> = []

  private static let modelled: Set<String> = Set(Effect.types)

  init(on machine: Machine) { self.machine = machine }

  func record(_ calls: [Ledger.Call]) throws {
    for call in calls where !purgedMessages.contains(call.key) {
      try ledger.record(call, on: machine)
    }
  }

  /// Accounts for all that was committed since the last look. `asked` made a request meanwhile.
  func look(at db: Transaction, asked: Int64? = nil) throws {
    let effects: [Int64: [Effect]] = try newEffects(in: db)
    let rows: [Ledger.Row] = try db.all(
      """
      SELECT key, id, kind, member, state, attempt FROM pacer_outbox
      WHERE key >= \(ledger.unfinished.first ?? ledger.lastKey + 1) ORDER BY key
      """
    ) {
      Ledger.Row(
        key: try $0[0], id: try $0[1], kind: try $0[2], member: try $0[3], state: try $0[4],
        attempt: try $0[5])
    }
    let queued: [Ledger.Row] = rows.filter { $0.key > ledger.lastKey }
    for key in Set(effects.keys + queued.map(\.member) + [asked].compactMap { $0 }).sorted() {
      let notices: [String] = queued.filter { $0.member == key }.map(\.kind)
      try explain(effects[key] ?? [], notices, of: key, at: db.now)
      try compare(key, in: db)
    }
    for row in queued { ledger.add(row) }
    for key in ledger.unfinished {
      guard let row = rows.first(where: { $0.key == key }), let person = people[row.member] else {
        throw Violation(.lost, "message \(key) vanished before it ended")
      }
      try ledger.update(row, of: person, at: db.now, on: machine)
    }
  }

  /// For when the schedulers say that they have nothing left to do.
  func requireNothingDue(at now: Instant, purges: Bool) throws {
    for (_, person) in people.sorted(by: { $0.key < $1.key }) {
      if let (deadline, time) = person.next, time <= now {
        throw Violation(.unsettled, "\(person.name) still waits for \(deadline), due \(time)")
      }
      if purges, let time = person.purgeAt, time <= now {
        throw Violation(.unsettled, "\(person.name) still waits for the purge, due \(time)")
      }
    }
    if let key = ledger.held.first {
      throw Violation(.unsettled, "message \(key) is leased, but nobody is sending it")
    }
  }

  private func newEffects(in db: Transaction) throws -> [Int64: [Effect]] {
    var effects: [Int64: [Effect]] = [:]
    let rows: [(Int64, String, Int64?, Instant, Instant, String)] = try db.all(
      """
      SELECT id, type, member, due_at, at,
        iif(type = 'quota.reset', ' ' || (data ->> 'messages') || '/' || (data ->> 'calls'), '')
      FROM pacer_events WHERE id > \(lastEvent) ORDER BY id
      """)
    for (id, type, member, due, at, detail) in rows {
      lastEvent = id
      let effect: Effect = Effect(type: type, due: due, detail: detail)
      machine.trace.note(type, "of \(member ?? 0), \(due.milliseconds - at.milliseconds) ms")
      guard due <= at, at <= db.now else { throw Violation(.early, "\(effect) came at \(at)") }
      if isClockWild, at == db.now { throw Violation(.early, "\(effect) trusted a wild clock") }
      if type == "account.purged" {
        try purge(dueAt: due, in: db)
      } else if Self.modelled.contains(type) {
        effects[member ?? 0, default: []].append(effect)
      }
    }
    return effects
  }

  private func purge(dueAt due: Instant, in db: Transaction) throws {
    let gone: Int64? = try people.keys.sorted().first { key in
      try people[key]?.purgeAt == due
        && !db.exists("SELECT 1 FROM pacer_members WHERE key = \(key)")
    }
    guard let gone else { throw Violation(.early, "nobody's purge was due at \(due)") }
    people[gone] = nil
    purgedMessages.formUnion(ledger.forget(member: gone))
  }

  private func explain(_ seen: [Effect], _ notices: [String], of key: Int64, at now: Instant) throws
  {
    guard var person = people[key] else {
      throw Violation(.model, "\(seen) \(notices) happened to \(key), who is no member")
    }
    while person.effects.count < seen.count, person.settleNext(at: now) {}
    let account: String = "\(person.name): the store has \(seen), the model \(person.effects)"
    for (index, effect) in seen.enumerated() {
      let isNew: Bool = history[key, default: []].insert(Effect(type: effect.type, due: effect.due))
        .inserted
      guard index < person.effects.count else { throw Violation(isNew ? .early : .twice, account) }
      guard effect == person.effects[index] else {
        throw Violation(isNew ? .model : .twice, account)
      }
    }
    guard seen.count == person.effects.count else { throw Violation(.lost, account) }
    guard notices == person.notices else {
      throw Violation(
        notices.count > person.notices.count ? .twice : .lost,
        "\(person.name) was queued \(notices), and in the model \(person.notices)")
    }
    (person.effects, person.notices) = ([], [])
    people[key] = person
  }

  /// The member's standing, and each of their deadlines.
  func compare(_ key: Int64, in db: Transaction) throws {
    guard let person = people[key] else { return }
    let stored: [Int64?]? = try db.first(
      """
      SELECT (SELECT key FROM json_each('["freemium", "premium", "smart_premium"]')
          WHERE value = m.tier),
        q.messages, q.calls, (SELECT count(*) FROM pacer_plans WHERE member = m.key),
        q.ends_at, s.renews_at, s.lapses_at, n.warns_at, n.locks_at, r.refresh_at,
        (SELECT locked_until FROM pacer_lockouts WHERE member = m.key), d.purge_at
      FROM pacer_members m JOIN pacer_quotas q ON q.member = m.key
        LEFT JOIN pacer_subscriptions s ON s.member = m.key
        LEFT JOIN pacer_nutrition n ON n.member = m.key
        LEFT JOIN pacer_plan_rhythms r ON r.member = m.key
        LEFT JOIN pacer_deletions d ON d.member = m.key
      WHERE m.key = \(key)
      """
    ) { row in try (0..<12).map { try row[$0] } }
    guard let stored else { throw Violation(.lost, "\(person.name) is not in the store") }
    let counts: [(String, Int)] = [
      ("tier", person.tier), ("messages", person.messages), ("calls", person.calls),
      ("plans", person.plans),
    ]
    for ((name, count), found) in zip(counts, stored) where found != Int64(count) {
      throw Violation(
        found ?? 0 < count ? .lost : .twice,
        "\(person.name) has \(name) \(found ?? 0), and in the model \(count)")
    }
    let due: [Person.Deadline: Instant] = person.due
    let times: [(String, Instant?)] = [
      ("reset", due[.reset]), ("renewal", due[.renewal]), ("lapse", due[.lapse]),
      ("nutrition warning", due[.nutritionWarning]), ("nutrition lock", due[.nutritionLock]),
      ("refresh", due[.refresh]), ("unlock", due[.unlock]), ("purge", person.purgeAt),
    ]
    for ((name, time), found) in zip(times, stored.dropFirst(counts.count))
    where found != time?.milliseconds {
      let set: Instant? = found.map(Instant.init(milliseconds:))
      throw Violation(
        set ?? .latest < time ?? .latest ? .early : .lost,
        "\(person.name)'s \(name) is set for \(set?.description ?? "never"), and in the model for "
          + (time?.description ?? "never"))
    }
  }
}
