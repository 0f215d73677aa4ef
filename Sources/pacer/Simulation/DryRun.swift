import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// What `run` or `tick` would do now, found by doing it on a copy of the store.
struct DryRun: Record {
  struct JobAmount: Record {
    let job: String
    let items: Int
    let result: String?
  }

  private(set) var dryRun: Bool = true
  let now: Instant
  let jobs: [JobAmount]
  let events: [String: Int]
  let changes: [ChangeWatch.TableChange]
  /// By channel.
  let sent: [String: Int]
  let messages: [MessageSummary]
  let setAside: Int

  static let option: Option = .init("dry-run", help: "Show what would be done, and keep nothing")
  private static let sampleSize: Int = 5

  var text: String {
    let heading: String = "Dry run at \(now). Nothing was kept or sent."
    guard !jobs.isEmpty else { return heading + " Nothing is due." }
    var totals: JSON = [:]
    if !events.isEmpty { totals["events"] = events.json }
    if !sent.isEmpty { totals["sent"] = sent.json }
    if setAside > 0 { totals["set_aside"] = setAside.json }
    let parts: [String] = [
      heading, Table<JobAmount>(["job": \.job, "items": \.items, "result": \.result]).render(jobs),
      Outline.render(totals), changes.flatMap(Self.lines).joined(separator: "\n"),
      Table<MessageSummary>([
        "kind": \.kind, "channel": \.channel, "member": \.member, "state": \.state,
        "result": \.result,
      ]).render(messages),
    ]
    return parts.filter { !$0.isEmpty }.joined(separator: "\n\n")
  }

  private static func lines(of change: ChangeWatch.TableChange) -> [String] {
    let verb: String =
      switch change.change {
      case .insert: "added"
      case .update: "changed"
      case .delete: "deleted"
      }
    return ["\(change.table.printable): \(change.rows.counting("row")) \(verb)"]
      + change.sample.map { "  " + describe($0.before, $0.after) }
  }

  /// A whole row, or its first column and what changed in it.
  private static func describe(_ before: JSON, _ after: JSON) -> String {
    let isUpdate: Bool = before != .null && after != .null
    return (after == .null ? before : after).fields.enumerated().compactMap { index, field in
      let (name, old): (String, JSON) = (field.name.printable, before[field.name])
      if isUpdate && old != field.value {
        return "\(name) \(old.forPeople) -> \(field.value.forPeople)"
      }
      let isShown: Bool = isUpdate ? index == 0 : field.value != .null
      return isShown ? "\(name) \(field.value.forPeople.clipped(to: 40))" : nil
    }.joined(separator: ", ")
  }
}

extension DryRun {
  init(in rehearsal: Rehearsal, work: (Runtime) throws -> [WorkDone]) throws {
    let store: Store = rehearsal.runtime.store
    let (lastEvent, setAside): (EventKey, Int) = try store.write { db in
      try ChangeWatch.begin(
        in: db, subjects: Members.table.text,
        sensitivity: rehearsal.runtime.fitness.features.sensitivity)
      return (try db.events.latest(), try db.setAside.count())
    }
    let known: [MessageSummary] = try store.read {
      try $0.outbox.touchedNow(limit: Self.sampleSize)
    }
    let done: [WorkDone] = try work(rehearsal.runtime)
    self = try store.read { db in
      let jobs: [JobAmount] = try rehearsal.amounts(of: done).sorted { $0.key < $1.key }.map {
        JobAmount(job: $0, items: $1, result: try db.runs.last(of: JobName(rawValue: $0))?.result)
      }
      return try DryRun(
        now: db.now, jobs: jobs, events: db.events.counts(after: lastEvent, of: nil).byName,
        changes: ChangeWatch.findings(in: db), sent: rehearsal.provider.counts,
        messages: db.outbox.touchedNow(limit: Self.sampleSize).filter { !known.contains($0) },
        setAside: max(0, db.setAside.count() - setAside))
    }
  }
}

extension Call {
  func showDryRun(signals: Signals, of work: (Runtime) throws -> [WorkDone]) throws {
    let configuration = try Configuration(arguments)
    let original = try Runtime(configuration, store: configuration.location.open())
    original.logFaults()
    let result = try DryRun(
      in: Rehearsal(of: original, at: arguments.value(.now), stop: signals), work: work)
    try show(result, orText: result.text)
  }
}
