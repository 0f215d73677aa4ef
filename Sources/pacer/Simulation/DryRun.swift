import PacerDelivery
import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem
import PacerTime

/// What `run` or `tick` would do now, found by doing it on a copy of the store.
struct DryRun {
  static let option: Option = Option("dry-run", help: "Show what would be done, and keep nothing")

  private let report: JSON

  private static let sampleSize: Int = 5

  init(_ call: Call, signals: Signals, work: (Session) throws -> [WorkDone]) throws {
    let configuration: Configuration = try Configuration(call.arguments)
    let original: Session = try Session(configuration, store: configuration.location.open())
    original.logFaults()
    let rehearsal: Rehearsal = try Rehearsal(
      of: original, at: call.arguments.value(.now), signals: signals)
    let store: Store = rehearsal.session.store
    let (lastEvent, setAside): (EventKey, Int) = try store.write { db in
      try ChangeWatch.begin(in: db, sensitivity: DataMap.sensitivity)
      return (try db.events.latest(), try db.setAside.count())
    }
    let known: [JSON] = try store.read { try $0.outbox.touchedNow(limit: Self.sampleSize) }
    let done: [WorkDone] = try work(rehearsal.session)
    report = try store.read { db in
      let jobs: [JSON] = try rehearsal.amounts(of: done).sorted { $0.key < $1.key }.map {
        job, items in
        [
          "job": job, "items": items,
          "result": try db.runs.last(of: JobName(rawValue: job))?["result"],
        ]
      }
      return [
        "dry_run": true, "now": db.now, "jobs": jobs,
        "events": try db.events.counts(after: lastEvent, of: nil).byName.json,
        "changes": try ChangeWatch.findings(in: db), "sent": rehearsal.courier.counts.json,
        "messages": try db.outbox.touchedNow(limit: Self.sampleSize).filter { !known.contains($0) },
        "set_aside": max(0, try db.setAside.count() - setAside),
      ]
    }
  }

  func show(to call: Call) throws { try call.show(report, orText: text) }

  private var text: String {
    let heading: String = "Dry run at \(report["now"].plainText). Nothing was kept or sent."
    guard !report["jobs"].elements.isEmpty else { return heading + " Nothing is due." }
    let totals: JSON = .object(
      ["events", "sent", "set_aside"].map { JSON.Field($0, report[$0]) }
        .filter { $0.value != [:] && $0.value.int != 0 })
    let parts: [String] =
      [
        heading, Table(["job", "items", "result"], whenEmpty: "").render(report["jobs"].elements),
        Outline.render(totals),
        report["changes"].elements.flatMap(Self.lines).joined(separator: "\n"),
        Table(["kind", "channel", "member", "state", "result"], whenEmpty: "")
          .render(report["messages"].elements),
      ]
    return parts.filter { !$0.isEmpty }.joined(separator: "\n\n")
  }

  private static func lines(of change: JSON) -> [String] {
    let verbs: [String: String] = ["insert": "added", "update": "changed", "delete": "deleted"]
    let rows: String = (change["rows"].int ?? 0).counting("row")
    let verb: String = verbs[change["change"].plainText] ?? ""
    return ["\(change["table"].forPeople): \(rows) \(verb)"]
      + change["sample"].elements.map { "  " + describe($0["before"], $0["after"]) }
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
