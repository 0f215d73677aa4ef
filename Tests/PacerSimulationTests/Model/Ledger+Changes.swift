import PacerMembers
import PacerStore
import PacerTime

/// Each lease and each ending needs its cause.
extension Ledger {
  mutating func update(_ rows: [Row], of people: [Int64: Person], afterPurge: Bool, at now: Instant)
    throws
  {
    for key in Set(open.keys).subtracting(rows.map(\.key)).sorted() {
      // A purge may take several steps, and its event comes with the last.
      let member: Int64? = open[key].flatMap { $0.row.member ?? $0.about }
      guard member.flatMap({ people[$0]?.purgeAt }) ?? .latest <= now else {
        throw Violation(.lost, "message \(key) vanished before it ended")
      }
      forget(message: key)
    }
    // The order within one commit is not known, so each change is judged by what was before.
    let before: Ledger = self
    for row in rows {
      guard var entry = open[row.key] else { continue }
      let wasHeld: Bool = entry.row.state == "sending"
      if row.state == "sending", !wasHeld || row.attempt != entry.row.attempt {
        // A purge later in the same step may have made it untrue.
        if !afterPurge { try before.requireSendable(entry, of: people, at: now) }
        (entry.call, entry.firstTaken) = (nil, entry.firstTaken ?? now)
        entry.overlapsWait = rows.contains {
          $0.channel == row.channel && $0.state == "sending" && $0.key != row.key
            && before.open[$0.key]?.call?.fault == .providerWait
        }
      }
      if row.channel == "webhook", wasHeld, row.state == "waiting", let call = bounce(of: row.key),
        machine.living.contains(call.sender)
      {
        subscriber.isDisabled = true
        machine.trace.note("subscriber disabled")
      }
      (entry.row, entry.firstTaken) = (row, entry.firstTaken.map { min($0, now) })
      open[row.key] = entry
      guard row.state != "waiting", row.state != "sending" else { continue }
      open[row.key] = nil
      machine.trace.note(row.copy == nil ? "\(row.state) \(row.channel)" : "fallback", "\(row)")
      guard before.mayEnd(entry, of: people, at: now) else {
        throw Violation(.lost, "\(row) is \(row.state) without cause")
      }
      if row.state == "dead", entry.call?.fault == .providerBounce {
        suppressed.insert(entry.destination)
      }
    }
    for row in rows where row.state == "sent" && pauses[row.channel] == true {
      let isBusy: Bool = rows.contains { $0.channel == row.channel && $0.state == "sending" }
      if !isBusy { pauses[row.channel] = nil }
    }
  }

  private func requireSendable(_ entry: Entry, of people: [Int64: Person], at now: Instant) throws {
    guard let notice = entry.notice, let person = entry.row.member.flatMap({ people[$0] }) else {
      guard subscriber.isDisabled else { return }
      throw Violation(.model, "\(entry.row) was taken up for a disabled subscriber")
    }
    if let reason = reasonToDrop(entry, of: people, at: now) {
      throw Violation(.model, "\(entry.row) was taken up, though \(reason)")
    }
    guard notice.isUrgent || (8..<22).contains(Almanac.hour(of: now, in: person.zone)) else {
      throw Violation(.early, "\(entry.row) was taken up in quiet hours")
    }
  }

  private func reasonToDrop(_ entry: Entry, of people: [Int64: Person], at now: Instant) -> String?
  {
    guard let notice = entry.notice else { return nil }
    guard let person = entry.row.member.flatMap({ people[$0] }), !person.isDeleted else {
      return "the member is deleted"
    }
    if notice.expiresAt ?? .latest <= now { return "it has expired" }
    if entry.about.flatMap({ people[$0] }).map(notice.isStillTrue) != true {
      return "it is no longer true"
    }
    if person.contact.choice(for: notice) == "off" { return "it is turned off" }
    if entry.row.channel == "push", !person.contact.devices.contains(entry.address) {
      return "the device is gone"
    }
    return suppressed.contains(entry.destination) ? "the address is suppressed" : nil
  }

  private func mayEnd(_ entry: Entry, of people: [Int64: Person], at now: Instant) -> Bool {
    if entry.row.state == "sent" { return entry.hasArrived }
    if let witness = entry.witness, machine.living.contains(witness) { return false }
    let phone = Set<Person.Destination>(
      ["sms", "whatsapp"].map { Person.Destination(channel: $0, address: entry.address) })
    let hasBounced: Bool = entry.call?.fault == .providerBounce
    switch (entry.row.state, entry.row.channel) {
    case ("dropped", "sms") where entry.row.copy != nil:
      return suppressed.isDisjoint(with: phone) && (isSpent(entry, at: now) || pauses["sms"] != nil)
    case ("dropped", "webhook"): return false
    case ("dropped", _):
      return reasonToDrop(entry, of: people, at: now) != nil || bounced.contains(entry.destination)
    case ("dead", "email"), ("dead", "whatsapp"): return hasBounced || isSpent(entry, at: now)
    case ("dead", "sms"):
      return hasBounced || isSpent(entry, at: now) && !bounced.isDisjoint(with: phone)
    case ("dead", _): return isSpent(entry, at: now)
    default: return false
    }
  }

  /// Refused for good, or out of retries: a lock's alert has one, and others have 24 hours. That is
  /// less the last wait, and the hour by which a wild clock can misdate the first failure.
  private func isSpent(_ entry: Entry, at now: Instant) -> Bool {
    guard let fault = entry.call?.fault, fault != .providerBounce else { return false }
    return fault == .providerRefusal || entry.notice?.isSecurity == true && entry.refusals >= 2
      || now >= (entry.firstTaken ?? now) + .hours(21)
  }
}
