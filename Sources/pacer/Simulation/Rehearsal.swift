import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime
import Synchronization

/// The real engine on a throwaway copy of the store. It sends nothing and starts nothing.
final class Rehearsal {
  let session: Session
  let courier: Courier
  private let copy: ThrowawayCopy

  /// The copy is of `source` if one is given, so that two rehearsals can start from the same state.
  /// `time` moves the copy's clock as `--now` would move the original's.
  init(
    of original: Session, under configuration: Configuration? = nil,
    copying source: Rehearsal? = nil,
    at time: Instant? = nil, counting member: MemberKey? = nil, signals: Signals
  ) throws {
    if time != nil { try original.store.requireSandbox() }
    Output.progress("Copying the store")
    defer { Output.progress("") }
    copy = try ThrowawayCopy(of: (source?.session ?? original).store, checkStop: signals.checkStop)
    courier = Courier(member: member)
    session = try Session(
      rehearsing: original, under: configuration ?? original.configuration, on: copy.store,
      provider: courier)
    try copy.store.write { [session] db in
      try db.runs.endLeasesOfCopy()
      try session.product.delivery.outbox.endLeasesOfCopy(in: db)
    }
    guard let time else { return }
    // A sandbox whose clock was never set may start at any time.
    if try !original.hasFakeClock() { try copy.store.write { try $0.set(.fakeNow, to: nil) } }
    try copy.store.moveClock(to: time)
  }

  /// By job, the rows settled or the runs made.
  func amounts(of work: [WorkDone]) -> [String: Int] {
    work.reduce(into: [:]) { amounts, done in
      amounts[done.job.rawValue] = session.catalog[done.job]?.action == nil ? done.items : done.runs
    }
  }
}

/// Takes every message, and only counts it.
final class Courier: Provider, Sendable {
  private let member: MemberKey?
  private let tally: Mutex<[String: Int]> = Mutex([:])

  init(member: MemberKey?) { self.member = member }

  /// By channel.
  var counts: [String: Int] { tally.withLock { $0 } }

  func send(_ outgoing: OutgoingMessage) -> SendResult {
    if member == nil || outgoing.message.member == member {
      tally.withLock { $0[outgoing.message.channel.rawValue, default: 0] += 1 }
    }
    return .sent("would be sent")
  }
}

extension Session {
  fileprivate func hasFakeClock() throws -> Bool { try store.read { try $0.get(.fakeNow) } != nil }
}
