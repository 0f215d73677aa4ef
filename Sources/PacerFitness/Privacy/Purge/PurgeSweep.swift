import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Purges accounts, then clears what no transaction can reach: their mail on disk, and the old
/// pages in the write-ahead log. That debt is in the store, so a crash cannot lose it.
final class PurgeSweep: Activity {
  let name: JobName = AccountPurge.name
  private let app: Fitness
  private let sweep: Sweep
  private let store: Store
  private let mail: MailFolder
  private var retryAt: Instant = .earliest

  private static let retryAfter: Span = .minutes(1)

  init(_ job: any DeadlineJob, of app: Fitness, mail: MailFolder, at workplace: Workplace) {
    self.app = app
    self.mail = mail
    sweep = Sweep(OneAtATime(job: job), at: workplace)
    store = workplace.store
  }

  var mayStart: Bool {
    get { sweep.mayStart }
    set { sweep.mayStart = newValue }
  }

  func nextDue(in db: Transaction) throws -> Instant? {
    let hasLeftovers: Bool =
      try mayStart && db.exists("SELECT 1 FROM pacer_deletions WHERE leftovers IS NOT NULL")
    return try [sweep.nextDue(in: db), hasLeftovers ? max(retryAt, db.now) : nil]
      .compactMap { $0 }.min()
  }

  func takeTurn() throws {
    let isPurgeDue: Bool = try store.read { try sweep.nextDue(in: $0) ?? .latest <= $0.now }
    try isPurgeDue ? sweep.takeTurn() : clearLeftovers()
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

/// One purge is as much work as a whole batch of any other job.
private struct OneAtATime: DeadlineJob {
  let job: any DeadlineJob

  var name: JobName { job.name }

  func nextDue(in db: Transaction) throws -> Instant? { try job.nextDue(in: db) }

  func settle(limit: Int, member: MemberKey?, in db: Transaction) throws -> Int {
    try job.settle(limit: 1, member: member, in: db)
  }
}

extension Fitness {
  package func privacyJobs(for delivery: Delivery) -> [BuiltInJob] {
    let mail: MailFolder = MailFolder(delivery.folder)
    let retention: Retention = Retention(settings.retention, subscribers: delivery.webhooks.routes)
    return [BuiltInJob(retention)]
      + Self.rulebook.jobs(scope: scope).filter { $0.name == AccountPurge.name }.map { job in
        BuiltInJob(job.name, .activity { PurgeSweep(job, of: self, mail: mail, at: $0) })
      }
  }
}
