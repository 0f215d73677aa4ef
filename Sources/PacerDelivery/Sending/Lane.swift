import PacerSystem
import Synchronization

/// One route's sending threads and the few claims that wait for them. Only the scheduler's thread
/// uses a lane; the sending threads share its `Line`.
final class Lane {
  private let carrier: Carrier
  private let line: Line
  private var threads: Int = 0
  /// Claims not yet recorded, by whether they are security messages.
  private var held: [Bool: Int] = [:]

  init(
    _ carrier: Carrier, delivery: Delivery, report: @escaping @Sendable (Completion) -> Void
  ) {
    self.carrier = carrier
    line = Line(carrier: carrier, delivery: delivery, report: report)
  }

  deinit { line.tickets.close() }

  var inFlight: Int { held.values.reduce(0, +) }

  /// Security messages have room of their own, so they never wait for a backlog.
  func room(forSecurity isSecurity: Bool) -> Int {
    let limits: SendLimits = carrier.limits
    // What was true of a message when it was claimed must still be true when its slot comes.
    let most: Int = min(
      limits.concurrency * limits.claimsPerThread, limits.rate?.sendsInASecond ?? .max)
    return most - held[isSecurity, default: 0]
  }

  func post(_ claim: Claim) {
    held[claim.message.isSecurity, default: 0] += 1
    if let executor = carrier.executor {
      line.add(claim)
      return executor { [line] in
        var provider: (any Provider)?
        line.sendNext(through: &provider)
      }
    }
    do {
      if threads < min(carrier.limits.concurrency, inFlight) {
        try Thread.detach { [line] in line.serve() }
        threads += 1
      }
      line.add(claim)
      line.tickets.post(())
    } catch {
      line.report(Completion(claim: claim, result: .down("\(error)")))
    }
  }

  /// The claim's result has been collected.
  func release(_ claim: Claim) { held[claim.message.isSecurity, default: 0] -= 1 }

  /// Hands back the claims that no thread has begun.
  func recall() { line.recall() }
}

private final class Line: Sendable {
  /// One for each claim added; idle threads sleep on it.
  let tickets: Mailbox<Void> = Mailbox()
  let report: @Sendable (Completion) -> Void
  private let carrier: Carrier
  private let delivery: Delivery
  private let claims: Mutex<[Claim]> = Mutex([])
  private let throttle: Throttle?

  init(carrier: Carrier, delivery: Delivery, report: @escaping @Sendable (Completion) -> Void) {
    self.carrier = carrier
    self.delivery = delivery
    self.report = report
    throttle = carrier.limits.rate.map(Throttle.init)
  }

  func add(_ claim: Claim) {
    claims.withLock { claims in
      let place: Int? =
        claim.message.isSecurity ? claims.firstIndex { !$0.message.isSecurity } : nil
      claims.insert(claim, at: place ?? claims.count)
    }
  }

  func recall() {
    let recalled: [Claim] = claims.withLock { claims in
      defer { claims = [] }
      return claims
    }
    for claim in recalled { report(Completion(claim: claim)) }
  }

  func serve() {
    var provider: (any Provider)?
    while tickets.take() != nil { sendNext(through: &provider) }
  }

  func sendNext(through provider: inout (any Provider)?) {
    // The claim is chosen after the wait, so a security message takes the very next slot.
    if claims.withLock({ !$0.isEmpty }) { throttle?.waitForSlot() }
    guard let claim = claims.withLock({ $0.isEmpty ? nil : $0.removeFirst() }) else { return }
    var completion: Completion
    do {
      let ready: any Provider = try provider ?? carrier.makeProvider()
      provider = ready
      completion = claim.send(through: ready, with: delivery)
    } catch {
      completion = Completion(claim: claim, result: .down("\(error)"))
    }
    // The outage is reported first, or the recalled claims would be taken up again.
    report(completion)
    if completion.stopsRoute { recall() }
  }
}
