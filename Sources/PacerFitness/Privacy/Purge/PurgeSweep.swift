import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Purges accounts, then clears what no transaction can reach: their mail on disk, and the old
/// pages in the write-ahead log. The store records that this remains to be done, so it is still
/// done after a crash.
final class PurgeSweep: Activity {
  let name: JobName = AccountPurge.name
  var mayStart: Bool = true
  private let context: SchedulerContext
  private let mail: MailFolder
  private let sweep: Sweep
  /// The folder's files that are still to be looked at.
  private var unlisted: ArraySlice<String>?
  private var retryAt: Instant = .earliest
  /// Members who have left the log, but whom Litestream's checkpoints may have left in the file.
  private var scrubbing: (members: [MemberKey], file: FileScrub)?

  private static let retryAfter: Span = .minutes(1)
  private static let filesPerBatch: Int = 100
  private static let owing: SQL = "leftovers IS NOT NULL AND purge_at IS NULL"

  init(of app: Fitness, mail: MailFolder, in context: SchedulerContext) {
    self.mail = mail
    self.context = context
    sweep = Sweep(PurgeJob(of: app), in: context)
  }

  private var store: Store { context.store }

  func nextDue(in db: Transaction) throws -> Instant? {
    guard mayStart else { return nil }
    var due: Instant? = try sweep.nextDue(in: db)
    if try db.exists("SELECT 1 FROM pacer_deletions WHERE \(Self.owing)") {
      due.lower(to: max(retryAt, db.now))
    }
    return due
  }

  func runBatch() throws {
    let (isDue, isListed): (Bool, Bool) = try store.read { db in
      (try sweep.nextDue(in: db) ?? .latest <= db.now, try db.get(.hasUnlistedMail) != true)
    }
    guard isListed else { return try listFiles() }
    guard !isDue else { return try sweep.runBatch() }
    try scrubbing == nil ? clearLeftovers() : scrubFile()
  }

  /// Records the recipients of mail files that the store has no row for, as after an upgrade or a
  /// restore, so that a purge can find them. Each call does one batch.
  private func listFiles() throws {
    let ids: ArraySlice<String> = try unlisted ?? mail.messageIDs()[...]
    let unknown: [String] = try store.read { db in
      try ids.prefix(Self.filesPerBatch).filter { try !db.mailFiles.knows($0) }
    }
    let files: [(id: String, address: String)] = try unknown.compactMap { id in
      try mail.recipient(of: id).map { (id, $0) }
    }
    let rest: ArraySlice<String> = ids.dropFirst(Self.filesPerBatch)
    try store.write { db in
      for file in files { try db.mailFiles.add(file.id, to: file.address) }
      if rest.isEmpty { try db.set(.hasUnlistedMail, to: nil) }
    }
    unlisted = rest.isEmpty ? nil : rest
  }

  private func clearLeftovers() throws {
    let (owed, files): ([MemberKey], [String]) = try store.read { db in
      (try Self.members(where: "1", in: db), try db.mailFiles.unwanted(limit: Self.filesPerBatch))
    }
    guard files.isEmpty else {
      for id in files { try mail.remove(id) }
      return try store.write { db in for id in files { try db.mailFiles.forget(id) } }
    }
    let members: [MemberKey] = try store.eraseLog() ? owed : membersGoneFromLog()
    guard !members.isEmpty else { return try waitForLog() }
    guard try store.read({ try $0.hasMetLitestream }) else { return try markPurged(members) }
    scrubbing = (members, FileScrub())
  }

  /// For a log that a reader never leaves, as with Litestream. Each deletion notes the generation
  /// of the log that may still hold the member, and is done with the log once that one has ended.
  private func membersGoneFromLog() throws -> [MemberKey] {
    try store.cutLog { db, generation in
      let mark: String = "log:\(generation)"
      try db.run(
        """
        UPDATE pacer_deletions SET leftovers = \(mark)
        WHERE \(Self.owing) AND leftovers NOT GLOB 'log:*'
        """)
      return try Self.members(where: "leftovers != \(mark)", in: db)
    }
  }

  private func waitForLog() throws {
    let isUsual: Bool = try store.read { db in
      retryAt = db.now + Self.retryAfter
      return try db.hasMetLitestream && db.countOverduePurges() == 0
    }
    guard !isUsual else { return }
    store.log.warn("purged data stays in the write-ahead log while others use it", ["job": name])
  }

  /// Each call does one batch.
  private func scrubFile() throws {
    guard try scrubbing?.file.advance(in: store) == true, let members = scrubbing?.members
    else { return }
    try markPurged(members)
    scrubbing = nil
  }

  private func markPurged(_ members: [MemberKey]) throws {
    try store.write { db in
      for member in members {
        try db.run("UPDATE pacer_deletions SET leftovers = NULL WHERE member = \(member)")
      }
    }
  }

  private static func members(where condition: SQL, in db: Transaction) throws -> [MemberKey] {
    try db.all("SELECT member FROM pacer_deletions WHERE \(owing) AND \(condition) LIMIT 2000")
  }
}

extension Transaction {
  /// Those that have been under way for longer than even Litestream should hold them up.
  package func countOverduePurges() throws -> Int {
    try count(
      """
      SELECT count(*) FROM pacer_deletions
      WHERE leftovers IS NOT NULL AND purge_at IS NULL AND purged_at < \(now - .hours(2))
      """)
  }
}
