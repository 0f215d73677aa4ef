import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Holds the store to the model. The engine chooses when a due deadline settles; the model says
/// which must come next for each member, and what must come of it.
final class Checker {
  var studio = Studio()
  var ledger: Ledger
  var chores: Chores
  var carts: Carts
  var inbox: [Posted] = []
  /// Those whose reports the model has taken since the last look.
  var reported: Set<Int64> = []
  /// The latest time that the clock has shown, other than a wild one.
  var highWater: Instant
  var isClockWild: Bool = false
  /// The store's key for each of a member's rating prompts, in the order of their events.
  private(set) var promptKeys: [Int64: [Int]] = [:]
  private let machine: Machine
  private var lastEvent: Int64 = 0
  private var history: [Int64: Set<Effect>] = [:]

  init(on machine: Machine, at start: Instant) {
    self.machine = machine
    ledger = Ledger(on: machine)
    chores = Chores(on: machine)
    carts = Carts(on: machine, at: start)
    highWater = start
  }

  var people: [Int64: Person] { studio.people }

  func record(_ calls: [Ledger.Call]) throws {
    for call in calls { try ledger.record(call) }
  }

  /// Accounts for all that was committed since the last look. `asked` made a request meanwhile.
  func look(at db: Transaction, asked: Int64? = nil) throws {
    try chores.look(at: db, highWater: highWater)
    try carts.look(at: db, highWater: highWater)
    try takeReports(from: db)
    defer { reported = [] }
    let before: Studio = studio
    let effects: [Int64: [Effect]] = try newEffects(in: db)
    let purged: [Int64] = before.people.keys.filter { people[$0] == nil }
    let rows: [Ledger.Row] = try outbox(in: db)
    let lostDevices: [Int64: [String]] = try forgetDeadDevices(among: rows, in: db)
    if let key = effects.keys.filter({ people[$0] == nil }).min() {
      throw Violation(.model, "\(effects[key] ?? []) happened to \(key), who is no member")
    }
    let concerned: [Int64] = people.filter { key, person in
      key == asked || reported.contains(key) || effects[key] != nil || !person.effects.isEmpty
        || !purged.isEmpty
        || person.due.contains { $0.value <= db.now && $0.key.mayBeSilent }
    }.keys.sorted()
    // Coaches come last, since their slots depend on the bookings.
    let coaches: [Int64] = studio.coaches.filter(concerned.contains)
    for key in concerned.filter({ !coaches.contains($0) }) + coaches {
      guard var person = studio.person(key), let stored = try standing(of: key, in: db) else {
        throw Violation(.lost, "member \(key) is not in the store")
      }
      let seen: [Effect] = effects[key] ?? []
      do {
        studio.people[key] = try explain(seen, stored, by: person, key, purged, at: db.now)
      } catch {
        // Within one step, the slots may have been laid out before a booking expired.
        guard let booked = before.person(key)?.diary?.booked else { throw error }
        person.diary?.booked = booked
        studio.people[key] = try explain(seen, stored, by: person, key, purged, at: db.now)
      }
      studio.releaseTrimmed(of: key, at: db.now)
      for effect in seen { history[key, default: []].insert(effect.occurrence) }
    }
    try admit(rows, lostDevices: lostDevices, at: db.now)
    try ledger.update(rows, of: people, afterPurge: !purged.isEmpty, at: db.now)
  }

  /// For when the schedulers say that they have nothing left to do.
  func requireNothingDue(at now: Instant, purges: Bool) throws {
    for (_, person) in people.sorted(by: { $0.key < $1.key }) {
      if let (deadline, time) = person.overdue(at: now).first {
        throw Violation(.unsettled, "\(person.name) still waits for \(deadline), due \(time)")
      }
      if purges, let time = person.purgeAt, time <= now {
        throw Violation(.unsettled, "\(person.name) still waits for the purge, due \(time)")
      }
    }
    if let undone = carts.undone(at: now) { throw Violation(.lost, undone) }
    if let row = inbox.first { throw Violation(.unsettled, "inbox row \(row.id) still waits") }
    try ledger.requireRest(at: now)
  }

  private func newEffects(in db: Transaction) throws -> [Int64: [Effect]] {
    var effects: [Int64: [Effect]] = [:]
    let rows: [(Int64, String, Int64?, Instant, Instant, JSON)] = try db.all(
      """
      SELECT id, type, member, due_at, at, data FROM pacer_events
      WHERE id > \(lastEvent) ORDER BY id
      """
    ) { try ($0[0], $0[1], $0[2], $0[3], $0[4], $0[5]) }
    for (id, type, member, due, at, data) in rows {
      lastEvent = id
      let fields: [String]? = Effect.fields[type]
      let effect = Effect(
        type: type, due: due, details: fields?.map { data[$0].plainText } ?? [])
      machine.trace.note(type, "of \(member ?? 0) \(effect.details), \((due - at).milliseconds) ms")
      guard due <= at, at <= db.now else { throw Violation(.early, "\(effect) came at \(at)") }
      if isClockWild, at == db.now { throw Violation(.early, "\(effect) trusted a wild clock") }
      ledger.subscriber.note(event: Int(id), type, about: member)
      if type == "rating.prompted", let member, let key = data["prompt"].int {
        promptKeys[member, default: []].append(key)
      }
      if type == "account.purged" {
        try purge(dueAt: due, in: db)
      } else if fields != nil {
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
    if people[gone]?.isCoach == true { machine.trace.note("coach purged") }
    studio.people[gone] = nil
    ledger.forget(member: gone)
  }

  /// Settles, in the model's order, the deadlines that the store no longer has. That must give just
  /// the events that were seen, and leave the member as they are stored.
  private func explain(
    _ seen: [Effect], _ stored: Standing, by member: Person, _ key: Int64, _ purged: [Int64],
    at now: Instant
  ) throws -> Person {
    var person: Person = member
    while let next = person.ready(at: now).first(where: { stored.due[$0.deadline] != $0.at }) {
      guard next.deadline.standsApart || !isWaiting(key) else {
        throw Violation(.early, "\(person.name)'s \(next.deadline) went ahead of the inbox")
      }
      // Only its event tells whether it settled before the purge took it.
      if case .silence(let coach) = next.deadline, purged.contains(coach),
        !seen.contains(where: { $0.due == next.at && $0.type == "rating.prompted" })
      {
        person.due[next.deadline] = nil
      }
      person.settle(next.deadline, now: now)
    }
    for coach in purged { person.forget(coach: coach) }
    let (found, wanted): ([Effect], [Effect]) = (
      Effect.inOneOrder(seen), Effect.inOneOrder(person.effects)
    )
    guard found == wanted else {
      let isRepeat: Bool = found.contains {
        !wanted.contains($0) && history[key]?.contains($0.occurrence) == true
      }
      let promise: Violation.Promise =
        found.count > wanted.count ? .early : found.count < wanted.count ? .lost : .model
      throw Violation(
        isRepeat || Set(found).count < found.count ? .twice : promise,
        "\(person.name): the store has \(found), the model \(wanted)")
    }
    try stored.require(person)
    person.effects = []
    return person
  }
}

extension Effect {
  fileprivate var occurrence: Effect { Effect(type: type, due: due) }
}
