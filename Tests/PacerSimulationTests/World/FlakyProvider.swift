import PacerDelivery
import PacerSystem

/// The outside world's end of a send. It is only ever called on the simulation's own thread.
final class FlakyProvider: Provider, @unchecked Sendable {
  /// The share of sends that fail, in percent.
  var failureRate: Int = 0
  var isDown: Bool = false
  private var calls: [Ledger.Call] = []

  func takeCalls() -> [Ledger.Call] {
    defer { calls = [] }
    return calls
  }

  func send(_ outgoing: OutgoingMessage) throws -> SendResult {
    guard let process = Process.current else { throw Failure.work("a send from a real thread") }
    if process.isDead(after: .crashBeforeSend) { return .down("never asked") }
    let machine: Machine = process.machine
    let (message, key): (QueuedMessage, Int64) = (outgoing.message, outgoing.message.key.rawValue)
    // A bounce ends a member's mail for good, but a device or a subscriber can come back.
    let bounces: Int = [.push, .webhook].contains(message.channel) ? 5 : 1
    // Few messages go by SMS, and only those fall back.
    let refusals: Int = message.channel == .sms ? 30 : 3
    var fault: Fault? = isDown ? .providerDown : nil
    if fault == nil, machine.dice.chance(failureRate) {
      fault = machine.dice.pick(weighted: [
        (8, .providerRetry), (3, .providerWait), (4, .providerTimeout),
        (refusals, .providerRefusal), (bounces, .providerBounce),
      ])
    }
    machine.trace.note(fault?.rawValue ?? "accepted", "message \(key), try \(outgoing.attempt)")
    let address: String =
      message.channel == .webhook
      ? "event \(message.values["id"].plainText)" : outgoing.recipient.address
    calls.append(
      Ledger.Call(
        key: key, id: message.id, channel: message.channel.rawValue, address: address,
        sender: process.process, fault: fault))
    _ = process.isDead(after: .crashAfterSend)
    switch fault {
    case nil: return .sent("250 ok")
    case .providerDown: return .down("no connection")
    case .providerWait: return .retry("429 slow down", after: .minutes(10))
    case .providerRefusal: return .permanent("554 refused")
    case .providerBounce: return .undeliverable("550 no such user")
    default: return .retry("451 not now, or no answer")
    }
  }
}
