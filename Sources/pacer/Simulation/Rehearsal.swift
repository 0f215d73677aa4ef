import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime
import Synchronization

/// The real engine on a throwaway copy of the store. It sends nothing and starts nothing.
final class Rehearsal {
  let runtime: Runtime
  let provider: CountingProvider
  private let copy: ThrowawayCopy

  /// The copy is of `source` if one is given, so that two rehearsals can start from the same state.
  /// `time` moves the copy's clock as `--now` would move the original's.
  init(
    of original: Runtime, under configuration: Configuration? = nil,
    copying source: Rehearsal? = nil,
    at time: Instant? = nil, counting member: MemberKey? = nil, isSilent: Bool = false,
    stop: any StopRequest
  ) throws {
    if time != nil { try original.store.requireSandbox() }
    if !isSilent { Output.progress("Copying the store") }
    defer { if !isSilent { Output.progress("") } }
    copy = try ThrowawayCopy(
      of: (source?.runtime ?? original).store, log: isSilent ? Log(level: nil) : original.store.log,
      checkStop: stop.checkStop)
    provider = CountingProvider(member: member)
    runtime = try Runtime(
      rehearsing: original, under: configuration ?? original.configuration, on: copy.store,
      provider: provider)
    try copy.store.write { [runtime] db in
      try db.runs.endLeasesOfCopy()
      try runtime.product.delivery.outbox.endLeasesOfCopy(in: db)
    }
    guard let time else { return }
    // A sandbox whose clock was never set may start at any time.
    if try !original.hasFakeClock() { try copy.store.write { try $0.set(.fakeNow, to: nil) } }
    try copy.store.moveClock(to: time)
  }

  /// By job, the rows settled or the runs made.
  func amounts(of work: [WorkDone]) -> [String: Int] {
    work.reduce(into: [:]) { amounts, done in
      amounts[done.job.rawValue] =
        runtime.catalog[done.job]?.isSweep != false ? done.items : done.runs
    }
  }
}

/// Takes every message, and only counts it.
final class CountingProvider: Provider, Sendable {
  private let member: MemberKey?
  private let totals: Mutex<[String: Int]> = .init([:])

  init(member: MemberKey?) { self.member = member }

  /// By channel.
  var counts: [String: Int] { totals.withLock { $0 } }

  func send(_ outgoing: OutgoingMessage) -> SendResult {
    if member == nil || outgoing.message.subject == member {
      totals.withLock { $0[outgoing.message.channel.rawValue, default: 0] += 1 }
    }
    return .sent("would be sent")
  }
}

extension Runtime {
  fileprivate func hasFakeClock() throws -> Bool { try store.read { try $0.get(.fakeNow) } != nil }
}
