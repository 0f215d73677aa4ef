import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Asks Expo what became of the messages that it took, since a dead token often shows only then.
/// One request is in flight at a time, on a thread of its own.
final class ReceiptWatch {
  private struct Ticket: Sendable, Decodable {
    let message: MessageKey
    let id: String
    let token: String?
  }

  private typealias Finding = (ticket: Ticket, receipt: SendResult)

  private static let delay: Span = .minutes(15)
  /// Expo keeps a receipt no longer.
  private static let life: Span = .hours(24)
  /// Few enough that a reply made only of errors is read whole.
  private static let batch: Int = 100

  private let delivery: Delivery
  private let context: SchedulerContext
  private let expo: Expo?
  private let replies: Mailbox<[Finding]> = .init()
  private var unrecorded: [Finding] = []
  private var isAsking: Bool = false

  init(_ delivery: Delivery, in context: SchedulerContext) {
    self.delivery = delivery
    self.context = context
    let isActive: Bool = context.subject == nil && delivery.hasProvider(for: .push)
    expo = isActive ? delivery.settings.channels[.push]?.service as? Expo : nil
  }

  static func expectReceipt(for completion: Completion, in db: Transaction) throws {
    guard case .sent(_, let ticket?) = completion.result else { return }
    try db.run(
      """
      REPLACE INTO pacer_push_tickets (message, ticket, check_at, expires_at)
      VALUES (\(completion.claim.message.key), \(ticket), \(db.now + delay), \(db.now + life))
      """)
  }

  var inFlight: Int { isAsking || !unrecorded.isEmpty ? 1 : 0 }

  func nextDue(mayStart: Bool, in db: Transaction) throws -> Instant? {
    if replies.count > 0 || !unrecorded.isEmpty { return db.now }
    guard expo != nil, mayStart, !isAsking else { return nil }
    return try db.value("SELECT check_at FROM pacer_push_tickets ORDER BY check_at LIMIT 1")
  }

  func runBatch(mayStart: Bool) throws {
    guard let expo,
      try context.store.read({ try nextDue(mayStart: mayStart, in: $0) ?? .latest <= $0.now })
    else { return }
    for findings in replies.takeAll() {
      unrecorded += findings
      isAsking = false
    }
    let tickets: [Ticket] = try context.store.write { db in
      for finding in unrecorded { try record(finding, in: db) }
      return mayStart && !isAsking ? try takeDue(in: db) : []
    }
    unrecorded = []
    guard !tickets.isEmpty else { return }
    try Thread.detach { [delivery, replies, wakeup = context.wakeup, log = context.store.log] in
      replies.post(Self.ask(expo, about: tickets, with: delivery, log: log))
      wakeup.wake()
    }
    isAsking = true
  }

  /// Each is put off first, so one that gets no answer is asked about again, even after a crash.
  private func takeDue(in db: Transaction) throws -> [Ticket] {
    let due: SQL = """
      message IN (
        SELECT message FROM pacer_push_tickets WHERE check_at <= \(db.now)
        ORDER BY check_at LIMIT \(Self.batch))
      """
    try db.run("DELETE FROM pacer_push_tickets WHERE \(due) AND expires_at <= \(db.now)")
    return try db.records(
      """
      UPDATE pacer_push_tickets SET check_at = \(db.now + Self.delay)
      WHERE \(due) AND expires_at > \(db.now)
      RETURNING message, ticket AS id,
        (SELECT address FROM pacer_outbox WHERE key = message) AS token
      """)
  }

  private static func ask(_ expo: Expo, about tickets: [Ticket], with delivery: Delivery, log: Log)
    -> [Finding]
  {
    var link: WebLink?
    do {
      link = try delivery.settings.channels[.push]?.link(reach: delivery.reach)
      guard let link else { return [] }
      let receipts: [String: SendResult] = try expo.receipts(for: tickets.map(\.id), over: link)
      return tickets.compactMap { ticket in
        receipts[ticket.id].map { (ticket, $0.redacting(link.credentials)) }
      }
    } catch {
      let cause: String = "\(error)".clipped(to: 300).redacting(link?.credentials ?? [])
      log.warn("cannot fetch push receipts", ["error": cause])
      return []
    }
  }

  private func record(_ finding: Finding, in db: Transaction) throws {
    let key: MessageKey = finding.ticket.message
    try db.run("DELETE FROM pacer_push_tickets WHERE message = \(key)")
    switch finding.receipt {
    case .sent: return
    case .undeliverable:
      if let token = finding.ticket.token { try delivery.check.forgetPushToken(token, in: db) }
    default: db.log.warn("a push receipt reports a failure", ["message": key])
    }
    let result: String = "Expo's receipt says \(finding.receipt.answer)"
    try db.run("UPDATE pacer_outbox SET result = \(result) WHERE key = \(key)")
  }
}
