import PacerStore
import PacerTime

/// The model of the admin's own jobs, judged by the rows that their SQL leaves in the app's table.
struct Chores {
  private(set) var folder = JobsFolder()
  private let machine: Machine
  /// What each job has yet to do: the tasks by number, with their times.
  private var owed: [String: [Int: Instant]] = [:]
  private var lastRow: Int = 0
  private var tallied: Set<Instant> = []
  /// The latest time that the clock had shown when `tally` last ran.
  private var lastTally: Instant = .earliest
  /// Since the schedulers were last idle with its file readable. Nil stands for none.
  private var recent: (since: Instant, schedules: [JobsFolder.Schedule?]) = (.latest, [])
  /// When each schedule may have been in force.
  private var eras: [(schedule: JobsFolder.Schedule, from: Instant, to: Instant)]

  /// The clock steps back by less than this.
  private static let slack: Span = .days(1)

  init(on machine: Machine) {
    self.machine = machine
    eras = [(folder.schedule, .earliest, .latest)]
  }

  mutating func add(task: Int, at time: Instant) { owed["post", default: [:]][task] = time }

  mutating func edit(to new: JobsFolder, highWater: Instant) {
    folder = new
    guard new.tally != .broken else { return }
    recent.schedules.append(new.tally == .sound ? new.schedule : nil)
    if new.tally == .sound { eras.append((new.schedule, highWater - Self.slack, .latest)) }
  }

  mutating func look(at db: Transaction, highWater: Instant) throws {
    let rows: [(Int, String, Int?, Instant, Instant)] = try db.all(
      "SELECT id, job, task, due, at FROM done WHERE id >= \(lastRow) ORDER BY id"
    ) { try ($0[0], $0[1], $0[2], $0[3], $0[4]) }
    guard lastRow == 0 || rows.first?.0 == lastRow else {
      throw Violation(.lost, "what a job had committed is gone")
    }
    for (id, job, task, due, at) in rows where id > lastRow {
      lastRow = id
      machine.trace.note("ran \(job)", "for \(task.map(String.init) ?? due.description)")
      if let task {
        guard let time = owed[job]?.removeValue(forKey: task) else {
          throw Violation(.twice, "\(job) did task \(task) again, or one that nobody added")
        }
        try requireNotEarly(job, due: time, highWater: highWater, ranAt: at)
        if job == "post" { owed["confirm", default: [:]][task] = time }
      } else {
        guard tallied.insert(due).inserted else { throw Violation(.twice, "tally ran for \(due)") }
        guard eras.contains(where: { $0.schedule.includes(due) && $0.from <= due && due <= $0.to })
        else { throw Violation(.early, "tally ran for \(due), which no file then called for") }
        try requireNotEarly(job, due: due, highWater: highWater, ranAt: at)
        lastTally = highWater
      }
    }
  }

  /// A run that began in time may commit after the clock has stepped back.
  private func requireNotEarly(_ job: String, due: Instant, highWater: Instant, ranAt: Instant)
    throws
  {
    guard due > highWater || ranAt > highWater else { return }
    throw Violation(.early, "\(job) ran at \(ranAt) for \(due)")
  }

  /// What idle schedulers have left undone, unless a job is resting after an interruption.
  func undone(at now: Instant, highWater: Instant) -> String? {
    // A task without a time takes that of its inbox row's turn, and a follower that of its leader.
    let jobs: [String] = now < highWater ? [] : folder.post == .sound ? ["post", "confirm"] : []
    for job in jobs {
      guard let task = owed[job]?.filter({ $0.value <= now }).keys.min() else { continue }
      return "\(job) never did task \(task)"
    }
    guard folder.tally == .sound, now == highWater else { return nil }
    let hour = Instant(milliseconds: now.milliseconds / 3_600_000 * 3_600_000)
    let missed: Instant? = sequence(first: hour) { $0 - .hours(1) }
      .prefix { $0 > max(recent.since, lastTally) }
      .first { time in recent.schedules.allSatisfy { $0?.includes(time) == true } }
    return missed.map { "tally has not run since its time \($0)" }
  }

  mutating func noteIdle(highWater: Instant) {
    guard folder.tally != .broken else { return }
    recent = (highWater, [folder.tally == .sound ? folder.schedule : nil])
    for index in eras.indices.dropLast(folder.tally == .sound ? 1 : 0) {
      eras[index].to = min(eras[index].to, highWater)
    }
  }

  /// For the end, when every file is sound.
  var unfinished: [Int] { owed.values.flatMap(\.keys).sorted() }
}
