import PacerStore
import PacerSystem
import PacerTime

/// What the rows of one table `pacer_inbox_NAME` mean.
package protocol Inbox: Sendable {
  var name: InboxName { get }
  /// Throwing undoes what was done for this row, and rejects it with the error as its reason.
  func apply(_ entry: InboxEntry, in db: Transaction) throws
}

package struct InboxName: Name {
  package let rawValue: String
  package init(rawValue: String) { self.rawValue = rawValue }

  var table: SQL { SQL(trusted: "\"pacer_inbox_\(rawValue.filter { $0 != "\"" })\"") }
}

/// Applies the rows of all inboxes in the order of insertion. A row is deleted in the commit that
/// holds its effects, so it applies exactly once.
package struct InboxJob: DeadlineJob {
  package let name: JobName = "inbox"
  private let inboxes: [any Inbox]

  package init(_ inboxes: [any Inbox]) { self.inboxes = inboxes }

  func adding(_ inbox: any Inbox) -> InboxJob { InboxJob(inboxes + [inbox]) }

  package func nextDue(in db: Transaction) throws -> Instant? {
    try db.arrivals.waitingRange() == nil ? nil : db.now
  }

  package func settle(limit: Int, member: MemberKey?, in db: Transaction) throws -> Int {
    guard member == nil else {
      throw Failure.input("its rows apply in order, whoever they name", remedy: "Drop --member.")
    }
    // Rows differ too much in cost for a count alone to bound the time that the lock is held.
    let stopwatch: Stopwatch = Stopwatch()
    var settled: Int = 0
    while settled < limit, stopwatch.elapsed < Self.longestBatch,
      let arrival = try db.arrivals.firstWaiting()
    {
      if case .failure(let error) = try db.isolating({ try apply(arrival, in: db) }) {
        try db.arrivals.reject(arrival, reason: "\(error)")
      }
      settled += 1
    }
    return settled
  }

  private static let longestBatch: Span = .milliseconds(20)
  /// Well over what a column may hold, since only a value that is loaded can be refused by name.
  private static let largestLoaded: Int = 4 << 20

  private func apply(_ arrival: Arrival, in db: Transaction) throws {
    guard let inbox = inboxes.first(where: { $0.name == arrival.inbox }) else {
      throw Failure.work("nothing reads the inbox \(arrival.inbox.rawValue.quoted)")
    }
    let entry: InboxEntry? = try db.refusingValues(over: Self.largestLoaded) {
      try db.first("SELECT * FROM \(inbox.name.table) WHERE entry = \(arrival.entry)") {
        try InboxEntry($0, arrival: arrival.key, now: db.now)
      }
    }
    guard let entry else {
      throw Failure.input("the row's entry number was changed", remedy: "Insert the row again.")
    }
    try inbox.apply(entry, in: db)
    try db.arrivals.remove(arrival)
  }
}
