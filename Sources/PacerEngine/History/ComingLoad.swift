import PacerStore
import PacerSystem
import PacerTime

/// The work that is already set, by job and UTC day. What that work will set in turn is not here:
/// only a simulation can tell.
package struct ComingLoad {
  package struct Report: Record {
    let now: Instant
    let days: [CivilDate]
    /// The busiest first.
    let jobs: [JobLoad]

    package static let schemaName: String = "ComingLoad"
  }

  struct JobLoad: Record {
    let job: JobName
    let total: Int
    let counts: [Int]
    let capped: Bool
  }
  private let now: Instant
  /// The first begins now, and the others at midnight.
  private let days: [Range<Instant>]
  private var counts: [JobName: [Int]] = [:]
  private var capped: Set<JobName> = []

  /// A schedule's times are worked out one by one, so the count for each day stops at this many.
  private static let mostTimesADay: Int = 1440

  package init(days count: Int, from now: Instant) {
    let day: Int64 = Span.days(1).milliseconds
    let midnight: Instant = now - Span(milliseconds: (now.milliseconds % day + day) % day)
    self.now = now
    days = (0..<count).map { max(now, midnight + .days($0))..<(midnight + .days($0 + 1)) }
  }

  package mutating func add(_ job: JobName, counting count: (Range<Instant>) throws -> Int) throws {
    let earlier: [Int] = counts[job] ?? days.map { _ in 0 }
    counts[job] = try zip(earlier, days).map { try $0 + count($1) }
  }

  /// Each count reads one range of a deadline column's index, and none of its table.
  package mutating func add<Scope>(_ rulebook: Rulebook<Scope>, in db: Transaction) throws {
    for rule in rulebook.rules {
      let (table, column): (SQL, SQL) = (rule.deadlines.table, rule.deadlines.column)
      try add(rule.job) {
        try db.count("SELECT count(*) FROM \(table) WHERE \(column, during: $0)")
      }
    }
  }

  /// Queued runs, scheduled times and rule files' deadlines.
  /// Takes out the work of disabled jobs, so it comes last.
  package mutating func add(_ catalog: JobCatalog, in db: Transaction) throws {
    for job in catalog.jobs where job.isRunnable && job.action != nil {
      let queued: SQL = catalog.queue(of: job).queued
      var isCapped: Bool = false
      try add(job.name) { [now] day in
        let times: Int =
          job.timetable?.times(after: max(now, day.lowerBound - .milliseconds(1)))
          .prefix(Self.mostTimesADay + 1).prefix { $0 < day.upperBound }.count ?? 0
        isCapped = isCapped || times > Self.mostTimesADay
        return try min(times, Self.mostTimesADay)
          + db.count("SELECT count(*) FROM pacer_runs WHERE \(queued) AND \("run_at", during: day)")
      }
      if isCapped { capped.insert(job.name) }
    }
    for rule in catalog.rules {
      guard let deadlines = try catalog.deadlines(of: rule.job, in: db) else { continue }
      try add(rule.job, counting: deadlines.count(during:))
    }
    for job in catalog.jobs where !job.isRunnable { counts[job.name] = nil }
  }

  /// Only the jobs that have some.
  package var report: Report {
    let jobs: [JobLoad] = counts.map {
      JobLoad(job: $0, total: $1.reduce(0, +), counts: $1, capped: capped.contains($0))
    }
    return Report(
      now: now, days: days.map { Zone.utc.date(at: $0.lowerBound) },
      jobs: jobs.filter { $0.total > 0 }.sorted { ($1.total, $0.job) < ($0.total, $1.job) })
  }
}

extension SQL.StringInterpolation {
  package mutating func appendInterpolation(_ column: SQL, during period: Range<Instant>) {
    appendInterpolation(
      "\(column) >= \(period.lowerBound) AND \(column) < \(period.upperBound)" as SQL)
  }
}
