import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// The model of delivery. It compares what the provider saw with what the outbox says.
struct Ledger {
  /// One send, as the provider saw it.
  struct Call {
    let key: Int64
    let id: String
    let channel: String
    /// For a webhook, the event in its body.
    let address: String
    let sender: ProcessIdentity
    let fault: Fault?

    var pausesChannel: Bool { fault == .providerDown || fault == .providerWait }
  }

  struct Row: CustomStringConvertible {
    let key: Int64
    let id: String
    let kind: String
    let channel: String
    let member: Int64?
    let address: String?
    var state: String
    var attempt: Int
    /// A webhook's event, or a notice's booking.
    let subject: Int?
    let result: String?

    var description: String { "message \(key) (\(kind) by \(channel))" }

    /// The message that took the place of this SMS.
    var copy: Int64? {
      let words: String = "passed to WhatsApp as message "
      guard state == "dropped", let result, result.hasPrefix(words) else { return nil }
      return Int64(result.dropFirst(words.count).prefix { $0.isNumber })
    }
  }

  struct Entry {
    var row: Row
    /// Nil for a webhook.
    let notice: Person.Notice?
    let about: Int64?
    let address: String
    let queuedAt: Instant
    /// Whether its channel may have been paused since.
    var mayWait: Bool
    /// Whether it was under way when the provider asked for a wait, which it then cannot end.
    var overlapsWait: Bool = false
    var firstTaken: Instant?
    /// The call under the latest lease.
    var call: Call?
    var hasArrived: Bool = false
    /// Who was told that it had arrived. Only their death excuses another send.
    var witness: ProcessIdentity?
    var refusals: Int = 0

    var destination: Person.Destination { .init(channel: row.channel, address: address) }
  }

  let machine: Machine
  var subscriber = Listener()
  var open: [Int64: Entry] = [:]
  /// An answer can die with its process, so the store need not know of all that bounced.
  private(set) var bounced: Set<Person.Destination> = []
  var suppressed: Set<Person.Destination> = []
  /// The channels that may be paused, and whether each one's last call got through.
  var pauses: [String: Bool] = [:]
  private var purged: Set<Int64> = []
  private(set) var lastKey: Int64 = 0

  init(on machine: Machine) { self.machine = machine }

  var unfinished: [Int64] { open.keys.sorted() }

  func bounce(of key: Int64) -> Call? {
    open[key]?.call.flatMap { $0.fault == .providerBounce ? $0 : nil }
  }

  mutating func add(
    _ row: Row, telling notice: Person.Notice?, about member: Int64?, to address: String,
    at now: Instant
  ) {
    var queued: Row = row
    (queued.state, queued.attempt) = ("waiting", 0)
    open[row.key] = Entry(
      row: queued, notice: notice, about: member, address: address, queuedAt: now,
      mayWait: pauses[row.channel] != nil)
    lastKey = max(lastKey, row.key)
  }

  mutating func add(_ copy: Row?, asCopyOf sms: Row, at now: Instant) throws {
    guard let copy, let entry = open[sms.key],
      (copy.channel, copy.kind, copy.member) == ("whatsapp", sms.kind, sms.member)
    else { throw Violation(.lost, "\(sms) names a copy that is not there") }
    add(copy, telling: entry.notice, about: entry.about, to: entry.address, at: now)
  }

  /// A purge takes a member's messages and webhooks along, even one with a sending thread.
  mutating func forget(member: Int64) {
    subscriber.forget(member: member)
    for (key, entry) in open where entry.row.member ?? entry.about == member {
      forget(message: key)
    }
  }

  mutating func forget(message key: Int64) {
    open[key] = nil
    purged.insert(key)
  }

  mutating func record(_ call: Call) throws {
    if call.pausesChannel {
      pauses[call.channel] = false
      for (key, entry) in open where entry.row.channel == call.channel {
        open[key]?.mayWait = true
        if call.fault == .providerWait { open[key]?.overlapsWait = true }
      }
    } else if pauses[call.channel] != nil {
      pauses[call.channel] = call.fault == nil && open[call.key]?.overlapsWait != true
    }
    guard !purged.contains(call.key) else { return }
    guard var entry = open[call.key] else {
      throw Violation(.twice, "message \(call.key) was sent after it had ended")
    }
    guard call.id == entry.row.id else {
      throw Violation(.twice, "\(entry.row) was sent under a new id")
    }
    guard (call.channel, call.address) == (entry.row.channel, entry.address) else {
      throw Violation(.model, "\(entry.row) went to \(call.address), not to \(entry.address)")
    }
    if let witness = entry.witness, machine.living.contains(witness) {
      throw Violation(.twice, "\(entry.row) was sent again, though nobody had crashed")
    }
    if entry.witness != nil { machine.trace.note("repeat after a crash") }
    entry.call = call
    if call.fault == nil { (entry.hasArrived, entry.witness) = (true, call.sender) }
    if call.fault != nil { entry.refusals += 1 }
    if call.fault == .providerBounce { bounced.insert(entry.destination) }
    open[call.key] = entry
  }

  /// For when the schedulers are idle.
  func requireRest(at now: Instant) throws {
    try subscriber.requireNothingOwed()
    for entry in unfinished.compactMap({ open[$0] }) {
      if entry.row.state == "sending" {
        throw Violation(.unsettled, "\(entry.row) is leased, but nobody is sending it")
      }
      if entry.notice?.isUrgent == true, entry.refusals == 0, !entry.mayWait, entry.queuedAt <= now
      {
        throw Violation(.unsettled, "\(entry.row) cannot wait, and is waiting")
      }
    }
  }
}
