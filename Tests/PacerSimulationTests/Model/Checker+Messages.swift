import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// What is queued must be just what the model calls for.
extension Checker {
  /// The messages that are new, or were unfinished at the last look.
  func outbox(in db: Transaction) throws -> [Ledger.Row] {
    try db.all(
      """
      SELECT key, id, kind, channel, member, address, state, attempt,
        data ->> iif(channel = 'webhook', 'id', 'booking'), iif(channel = 'sms', result, NULL)
      FROM pacer_outbox WHERE key >= \(ledger.unfinished.first ?? ledger.lastKey + 1)
        AND (key > \(ledger.lastKey)
          OR key IN (SELECT value FROM json_each(\(ledger.unfinished.json))))
      ORDER BY key
      """
    ) {
      Ledger.Row(
        key: try $0[0], id: try $0[1], kind: try $0[2], channel: try $0[3], member: try $0[4],
        address: try $0[5], state: try $0[6], attempt: try $0[7], subject: try $0[8],
        result: try $0[9])
    }
  }

  /// A token that the provider called dead must go, unless that answer died with its process.
  func forgetDeadDevices(among rows: [Ledger.Row], in db: Transaction) throws -> [Int64: [String]] {
    var lost: [Int64: [String]] = [:]
    for row in rows where row.channel == "push" && row.state == "dropped" {
      guard let call = ledger.bounce(of: row.key), let member = row.member,
        people[member]?.contact.devices.contains(call.address) == true
      else { continue }
      if try db.exists("SELECT 1 FROM pacer_push_tokens WHERE token = \(call.address)") {
        guard ledger.machine.living.contains(call.sender) else { continue }
        throw Violation(.lost, "the dead token \(call.address) was kept")
      }
      ledger.machine.trace.note("dead token", call.address)
      studio.people[member]?.contact.devices.removeAll { $0 == call.address }
      lost[member, default: []].append(call.address)
    }
    return lost
  }

  /// Pairs each new row with its cause: a notice, an SMS that fell back, or an event.
  func admit(_ rows: [Ledger.Row], lostDevices: [Int64: [String]], at now: Instant) throws {
    let new: [Ledger.Row] = rows.filter { $0.key > ledger.lastKey }
    let copies: [Int64] = rows.compactMap(\.copy)
    var unexplained: [Ledger.Row] = new.filter { !copies.contains($0.key) }
    for key in people.filter({ !$0.value.notices.isEmpty }).keys.sorted() {
      for notice in people[key]?.notices ?? [] {
        let to: Int64 = notice.coach ?? key
        guard let person = people[to], notice.coach == nil || !person.isDeleted else { continue }
        let candidates: [Ledger.Row] = unexplained.filter {
          $0.member == to && $0.kind == notice.kind && $0.subject == notice.booking
        }
        let matches: [(Ledger.Row, Person.Destination)] = try match(
          notice, to: person, among: candidates, lostDevices: lostDevices[to] ?? [])
        for (row, destination) in matches {
          ledger.add(row, telling: notice, about: key, to: destination.address, at: now)
          unexplained.removeAll { $0.key == row.key }
        }
      }
      studio.people[key]?.notices = []
    }
    for row in unexplained {
      guard row.channel == "webhook" else {
        throw Violation(.twice, "\(row) was queued, and not in the model")
      }
      let about: Int64? = try ledger.subscriber.queue(row.subject)
      ledger.add(row, telling: nil, about: about, to: "event \(row.subject ?? 0)", at: now)
    }
    for row in rows where row.copy != nil {
      try ledger.add(new.first { $0.key == row.copy }, asCopyOf: row, at: now)
    }
  }

  private func match(
    _ notice: Person.Notice, to person: Person, among rows: [Ledger.Row], lostDevices: [String]
  ) throws -> [(Ledger.Row, Person.Destination)] {
    // A device that was lost in the same step may still have been there.
    let additions: [[String]] = lostDevices.reduce([[]]) { sets, token in
      sets.flatMap { [$0 + [token], $0] }
    }
    for addition in additions {
      var contact: Person.Contact = person.contact
      contact.devices += addition
      let wanted: [Person.Destination] = contact.destinations(for: notice)
      let found: [Ledger.Row] = wanted.compactMap { place in
        rows.first { $0.channel == place.channel && $0.address ?? place.address == place.address }
      }
      if found.count == wanted.count { return Array(zip(found, wanted)) }
    }
    let channels: [String] = person.contact.destinations(for: notice).map(\.channel)
    throw Violation(.lost, "\(person.name) is owed \(notice.kind) by \(channels), and has \(rows)")
  }
}
