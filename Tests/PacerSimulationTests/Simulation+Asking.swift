import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

@testable import PacerFitness

/// Puts one request to the product and to the model, and compares their answers.
extension Simulation {
  func ask(_ request: Request, of key: Int64) throws {
    guard let person = checker.people[key] else { return }
    let (process, store): (Process, Store) = try runningServer()
    let strikes: Int = machine.strikes
    var answer: String? = try attempt(in: process) {
      do {
        return try perform(request, by: person.name, MemberKey(rawValue: key), in: store)
      } catch let refusal as Refusal {
        return refusal.code
      }
    }
    if !checker.inbox.isEmpty {
      try inspect { try $0.read(checker.takeReports) }
      if answer != nil, request.settlesMember, checker.isWaiting(key) {
        throw Violation(.early, "\(request.words.name) went ahead of \(person.name)'s inbox rows")
      }
    }
    var studio: Studio = checker.studio
    let expected: String = studio.answer(request, of: key, at: now)
    // A session still answers when a fault keeps it from being extended.
    if case .useSession(let id) = request, answer == "ok", machine.strikes > strikes,
      try end(ofSession: id, of: key) == person.due[.sessionEnd(id)], expected == "ok"
    {
      answer = nil
    }
    let (name, detail): (String, String) = request.words
    trace.note(answer == nil ? "failed" : name, "\(detail) by \(key): \(answer ?? name)")
    // A deleted member's address fails and locks as any unknown one does.
    if case .signIn = request, person.isStranger, answer != nil, answer != "ok" {
      answer = "stranger"
    }
    if let answer {
      guard answer == expected else {
        let isOver: Bool = expected == "quota_exceeded" || Int(answer) ?? 0 > Int(expected) ?? 0
        throw Violation(
          isOver ? .overdrawn : .model,
          "\(name) \(detail) by \(person.name) gave \(answer), and in the model \(expected)")
      }
      if case .use(_, let count, _) = request, answer != String(count) { trace.note("over quota") }
      if answer.contains("_") { trace.note(answer) }
      checker.studio = studio
    }
    try check(asked: key)
  }

  /// `pacer webhooks enable`, with no fault in the way.
  func enableSubscriber() throws {
    guard !checker.isClockWild else { return }
    let webhooks: Webhooks = product.webhooks
    try inspect { store in
      let wasDisabled: Bool = try store.write {
        try webhooks.enable(webhooks.subscriber(named: Listener.name), by: Self.admin, in: $0)
      }
      guard wasDisabled || !checker.ledger.subscriber.isDisabled else {
        throw Violation(.lost, "the subscriber said that it is gone, and was not disabled")
      }
    }
    checker.ledger.subscriber.isDisabled = false
  }

  private func end(ofSession id: Int, of key: Int64) throws -> Instant? {
    var end: Instant?
    try inspect {
      end = try $0.read { try checker.standing(of: key, in: $0)?.due[.sessionEnd(id)] }
    }
    return end
  }
}
