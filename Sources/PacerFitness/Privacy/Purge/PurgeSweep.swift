import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Purges accounts, then clears what no transaction can reach: their mail on disk, and the old
/// pages in the write-ahead log. That debt is in the store, so a crash cannot lose it.
final class PurgeSweep: Activity {
  let name: JobName = AccountPurge.name
  var mayStart: Bool = true
  private let app: Fitness
  private let workplace: Workplace
  private let mail: MailFolder
  private let deadlines: DeadlineColumn = AccountPurge().deadlines
  private var search: TraceSearch?
  private var retryAt: Instant = .earliest

  private static let retryAfter: Span = .minutes(1)

  init(of app: Fitness, mail: MailFolder, at workplace: Workplace) {
    self.app = app
    self.mail = mail
    self.workplace = workplace
  }

  private var store: Store { workplace.store }

  func nextDue(in db: Transaction) throws -> Instant? {
    guard mayStart else { return nil }
    var due: Instant? =
      try workplace.member == nil ? deadlines.earliest(in: db) : firstDue(in: db)?.dueAt
    if try db.exists("SELECT 1 FROM pacer_deletions WHERE leftovers IS NOT NULL") {
      due.lower(to: max(retryAt, db.now))
    }
    return due
  }

  func takeTurn() throws {
    search = try store.read { db in
      guard let member = try firstDue(in: db)?.member else { return nil }
      var search: TraceSearch =
        try search.flatMap { $0.member == member ? $0 : nil } ?? TraceSearch(for: member, in: db)
      try search.advance(in: db)
      return search
    }
    guard let search else { return try clearLeftovers() }
    guard search.isDone else { return }
    let own: Workplace = Workplace(
      store: store, bell: workplace.bell, trigger: workplace.trigger, member: search.member)
    for job in Rulebook([AccountPurge(search: search)]).jobs(scope: app.scope) {
      try Sweep(job, at: own).takeTurn()
    }
    self.search = nil
  }

  private func firstDue(in db: Transaction) throws -> Deadline? {
    try deadlines.due(limit: 1, member: workplace.member, in: db).first
  }

  private func clearLeftovers() throws {
    let owed: [(MemberKey, JSON)] = try store.read {
      try $0.all("SELECT member, leftovers FROM pacer_deletions WHERE leftovers IS NOT NULL")
    }
    let digests: Set<String> = Set(owed.flatMap { $0.1.elements.compactMap(\.string) })
    try mail.remove { digests.contains(app.forgettingDigest(of: $0).hex) }
    guard try store.eraseLog() else {
      retryAt = try store.read(\.now) + Self.retryAfter
      return Log.warn("purged data stays in the write-ahead log while others use it", ["job": name])
    }
    try store.write { db in
      for (member, _) in owed {
        try db.run("UPDATE pacer_deletions SET leftovers = NULL WHERE member = \(member)")
      }
    }
  }
}

extension Fitness {
  package func privacyJobs(for delivery: Delivery) -> [BuiltInJob] {
    let mail: MailFolder = MailFolder(delivery.folder)
    let retention: Retention = Retention(settings.retention, subscribers: delivery.webhooks.routes)
    let purge: Work = .activity { PurgeSweep(of: self, mail: mail, at: $0) }
    return [BuiltInJob(retention), BuiltInJob(AccountPurge.name, purge)]
  }
}
