import PacerStore
import PacerTime

extension Checker {
  /// A report that the app has committed to an inbox table.
  struct Posted {
    let id: Int64
    let member: Int64
    let report: Report
    let time: Instant
  }

  /// How far the app's clock may be ahead of Pacer's.
  private static let tolerance: Span = .minutes(5)

  func isWaiting(_ member: Int64) -> Bool { inbox.contains { $0.member == member } }

  /// Gives the model the reports that have left the inbox.
  func takeReports(from db: Transaction) throws {
    guard let first = inbox.first else { return }
    let rows: [(Int64, String?)] = try db.all(
      "SELECT id, reason FROM pacer_view_inbox WHERE id >= \(first.id)")
    let waiting = Set<Int64>(rows.filter { $0.1 == nil }.map(\.0))
    let gone: [Posted] = inbox.filter { !waiting.contains($0.id) }
    inbox.removeAll { !waiting.contains($0.id) }
    for posted in gone {
      guard var person = studio.person(posted.member) else { continue }
      if let reason = rows.first(where: { $0.0 == posted.id })?.1 {
        let isAboutDeleted: Bool = [posted.member, posted.report.coach ?? posted.member]
          .contains { people[$0]?.isDeleted != false }
        guard isAboutDeleted || posted.time > db.now + Self.tolerance else {
          throw Violation(.lost, "inbox row \(posted.id) was rejected: \(reason)")
        }
        continue
      }
      // A purge takes the member's rows from wherever they stand.
      if let earlier = inbox.first, earlier.id < posted.id, !person.isDeleted {
        throw Violation(.early, "inbox row \(posted.id) went ahead of row \(earlier.id)")
      }
      ledger.machine.trace.note("inbox row applied", "\(posted.id)")
      let time: Instant = min(posted.time, db.now)
      person.take(posted.report, at: time, asOf: time, now: db.now)
      studio.people[posted.member] = person
    }
    reported.formUnion(gone.map(\.member))
  }
}
