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

  var table: SQL { SQL(name: OwnTable.inboxPrefix + rawValue) }
}

/// Applies the rows of all inboxes in the order of insertion. A row is deleted in the commit that
/// holds its effects, so it applies exactly once.
package struct InboxJob: DeadlineJob {
  package static let name: JobName = "inbox"

  private let inboxes: [any Inbox]

  package init(_ inboxes: [any Inbox]) { self.inboxes = inboxes }

  package var name: JobName { Self.name }
  package var isTrickle: Bool { true }

  package func nextDue(in db: Transaction) throws -> Instant? {
    try db.arrivals.firstWaiting() == nil ? nil : db.now
  }

  package func overdue(in db: Transaction) throws -> Int { try db.arrivals.count(.waiting) }

  package func settle(limit: Int, subject: SubjectKey?, in db: Transaction) throws -> Int {
    guard subject == nil else {
      throw Failure.input("its rows apply in order, whoever they name", remedy: "Drop --member.")
    }
    var settled: Int = 0
    while settled < limit, settled == 0 || db.hasTimeLeft,
      let arrival = try db.arrivals.firstWaiting()
    {
      try applyOrReject(arrival, in: db)
      settled += 1
    }
    return settled
  }

  /// Applies reports in their order through `last`, or until the batch is out of time if it
  /// `mayStop`. Returns whether it got there. Tasks and messages are left to the job: they move no
  /// deadline, and this process may not have their files.
  func catchUp(through last: ArrivalKey, mayStop: Bool, in db: Transaction) throws -> Bool {
    var applied: Int = 0
    var isCaughtUp: Bool = true
    while let arrival = try db.arrivals.firstReport(), arrival.key.rawValue <= last.rawValue {
      let isOutOfTime: Bool = applied > 0 && mayStop && !db.hasTimeLeft
      if isOutOfTime {
        isCaughtUp = false
        break
      }
      try applyOrReject(arrival, in: db)
      applied += 1
    }
    try db.runs.credit(applied, to: name, dueAt: db.now)
    return isCaughtUp
  }

  /// Applies those of `rows` that wait, ahead of their turn. They select `inbox` and `entry`.
  /// Returns whether there were any.
  func apply(_ rows: SQL, in db: Transaction) throws -> Bool {
    let waiting: [Arrival] = try db.arrivals.waiting(among: rows)
    for arrival in waiting { try applyOrReject(arrival, in: db) }
    try db.runs.credit(waiting.count, to: name, dueAt: db.now)
    return !waiting.isEmpty
  }

  private func applyOrReject(_ arrival: Arrival, in db: Transaction) throws {
    if case .failure(let error) = try db.isolating({ try apply(arrival, in: db) }) {
      try db.arrivals.reject(arrival, reason: "\(error)")
    }
  }

  /// Larger values are refused before they are loaded. This is well over a column's own limit,
  /// because the error can name the column only if the value was loaded.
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
