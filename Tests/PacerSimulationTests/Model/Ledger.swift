import PacerSystem
import PacerTime

/// The model of delivery. It compares what the provider saw with what the outbox says.
struct Ledger {
  /// One send, as the provider saw it.
  struct Call {
    let key: Int64
    let id: String
    let sender: ProcessIdentity
    let fault: Fault?
  }

  struct Row {
    let key: Int64
    let id: String
    let kind: String
    let member: Int64
    let state: String
    let attempt: Int
  }

  private struct Entry {
    var row: Row
    var hasArrived: Bool = false
    /// Who was told that it had arrived. Only their death excuses another send.
    var witness: ProcessIdentity?
    var refusals: Int = 0
  }

  private var open: [Int64: Entry] = [:]
  private var bounced: Set<Int64> = []
  private var latestPlanNotice: [Int64: Int64] = [:]
  private(set) var lastKey: Int64 = 0

  var unfinished: [Int64] { open.keys.sorted() }
  var held: [Int64] { unfinished.filter { open[$0]?.row.state == "sending" } }

  mutating func add(_ row: Row) {
    open[row.key] = Entry(
      row: Row(
        key: row.key, id: row.id, kind: row.kind, member: row.member, state: "waiting", attempt: 0))
    lastKey = row.key
    if row.kind == "plan-refreshed" { latestPlanNotice[row.member] = row.key }
  }

  /// A purge takes a member's messages along, even one that is with a sending thread.
  mutating func forget(member: Int64) -> [Int64] {
    let keys: [Int64] = unfinished.filter { open[$0]?.row.member == member }
    for key in keys { open[key] = nil }
    return keys
  }

  mutating func record(_ call: Call, on machine: Machine) throws {
    guard var entry = open[call.key] else {
      throw Violation(.twice, "message \(call.key) was sent after it had ended")
    }
    guard call.id == entry.row.id else {
      throw Violation(.twice, "message \(call.key) was sent under a new id")
    }
    if let witness = entry.witness, machine.living.contains(witness) {
      throw Violation(.twice, "message \(call.key) was sent again, though nobody had crashed")
    }
    if entry.witness != nil { machine.trace.note("repeat after a crash") }
    switch call.fault {
    case nil: (entry.hasArrived, entry.witness) = (true, call.sender)
    case .providerBounce: bounced.insert(entry.row.member)
    default: break
    }
    if call.fault != nil { entry.refusals += 1 }
    open[call.key] = entry
  }

  mutating func update(_ row: Row, of person: Person, at now: Instant, on machine: Machine) throws {
    guard let entry = open[row.key] else { return }
    let name: String = "message \(row.key) (\(row.kind))"
    open[row.key]?.row = row
    if row.state == "sending", row.attempt != entry.row.attempt {
      if person.isDeleted { throw Violation(.model, "\(name) was taken up for a deleted member") }
      let isDay: Bool = (8..<22).contains(Almanac.hour(of: now, in: person.zone))
      guard isDay || row.kind == "account-locked" else {
        throw Violation(.early, "\(name) was taken up in quiet hours")
      }
    }
    guard row.state != "waiting", row.state != "sending" else { return }
    open[row.key] = nil
    machine.trace.note(row.state, name)
    let isKnownToHaveArrived: Bool = entry.witness.map(machine.living.contains) ?? false
    let isJustified: Bool =
      switch row.state {
      case "sent": entry.hasArrived
      case "dead": entry.refusals > 0 && !isKnownToHaveArrived
      case "dropped": !isKnownToHaveArrived && mayDrop(row, of: person)
      default: false
      }
    guard isJustified else { throw Violation(.lost, "\(name) is \(row.state) without cause") }
  }

  private func mayDrop(_ row: Row, of person: Person) -> Bool {
    if person.isDeleted || bounced.contains(row.member) { return true }
    switch row.kind {
    case "account-locked": return false
    case "plan-refreshed": return latestPlanNotice[row.member] != row.key
    default: return true
    }
  }
}
