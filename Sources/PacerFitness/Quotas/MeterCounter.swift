import PacerEngine
import PacerMembers
import PacerStore
import PacerTime

/// Counts a meter that an admin added. A period gets its row when it is first used.
struct MeterCounter: Counter, Operations {
  let scope: Scope
  private let definition: MeterDefinition
  private let member: Member

  private var own: SQL { "member = \(member.key) AND meter = \(definition.meter)" }
  private var zone: Zone? { definition.anchor == .local ? member.zone : nil }

  init(of definition: MeterDefinition, for member: Member, in scope: Scope) {
    (self.definition, self.member, self.scope) = (definition, member, scope)
  }

  /// If the clock went back, a period that has yet to start is still the running one.
  func running() throws -> Tally { try first(endingAfter: now) ?? fresh(around: now, before: nil) }

  func add(_ amount: Int, at time: Instant) throws -> Tally? {
    var tally: Tally? = try first(endingAfter: time)
    if tally?.startsAt ?? .latest > time { tally = try fresh(around: time, before: tally) }
    guard let tally else { return nil }
    // SQLite 3.40 gets `IS NULL` wrong in a RETURNING clause, so the column itself is read.
    let counted: (Int, Instant?)? = try db.first(
      """
      INSERT INTO pacer_meter_periods
        (member, meter, starts_at, ends_at, ends_zone, resets_at, used)
      VALUES (\(member.key), \(definition.meter), \(tally.startsAt), \(tally.endsAt), \(zone),
        \(tally.endsAt), \(amount))
      ON CONFLICT DO UPDATE SET used = used + excluded.used RETURNING used, resets_at
      """)
    guard case (let used, .some)? = counted else { return nil }
    return Tally(
      used: used, isWarned: tally.isWarned, startsAt: tally.startsAt, endsAt: tally.endsAt)
  }

  func markWarned(_ tally: Tally) throws {
    try db.run(
      "UPDATE pacer_meter_periods SET warned = 1 WHERE \(own) AND ends_at = \(tally.endsAt)")
  }

  private func first(endingAfter time: Instant) throws -> Tally? {
    try db.record(
      """
      SELECT used, warned AS is_warned, starts_at, ends_at FROM pacer_meter_periods
      WHERE \(own) AND ends_at > \(time) ORDER BY ends_at LIMIT 1
      """)
  }

  /// A period for a time that none holds. It overlaps neither neighbour, and has a shortest length
  /// so that a change of zone earns no second reset.
  private func fresh(around time: Instant, before next: Tally?) throws -> Tally {
    let lastEnd: Instant? = try db.value(
      "SELECT max(ends_at) FROM pacer_meter_periods WHERE \(own) AND ends_at <= \(time)")
    let (start, end): (Instant, Instant)
    switch definition.period {
    case .day:
      let zone: Zone = zone ?? .utc
      start = max(zone.startOfDay(zone.date(at: time)), lastEnd ?? .earliest)
      let reach: Instant = max(time, start + settings.quotas.shortestDay - .milliseconds(1))
      let dates: [CivilDate] = [1, 2].map { zone.date(at: reach).adding(days: $0) }
      end = dates.map(zone.startOfDay).first { $0 > reach } ?? reach + .days(1)
    case .month:
      let day: Int = try scope.quotas.period(of: member.key).anchorDay
      let months = MonthAnchor(definition.anchor, day: day, zone: member.zone)
      start = max(months.boundary(atOrBefore: time), lastEnd ?? .earliest)
      end = months.periodEnd(from: start, atLeast: settings.quotas.shortestPeriod)
    }
    return Tally(startsAt: start, endsAt: min(end, next?.startsAt ?? end))
  }
}

extension Rule<Scope> {
  static let meterReset: Rule = .init(
    job: "quota-reset", table: "pacer_meter_periods", column: "resets_at", rank: .quota,
    "An added meter resets: its period ends, and the next begins with the next use.",
    settle: { try $1.quotas.resetMeters(where: "rowid = \($0.item)") },
    together: { range, scope in
      try scope.quotas.resetMeters(
        where: """
          resets_at = \(range.dueAt)
          AND rowid BETWEEN \(range.items.lowerBound) AND \(range.items.upperBound)
          """)
    })
}

extension Quotas {
  fileprivate func resetMeters(where due: SQL) throws {
    try db.events.record(
      "meter.reset",
      forEach: """
        member, resets_at, json_object('kind', meter, 'used', used)
        FROM pacer_meter_periods WHERE \(due) ORDER BY rowid
        """)
    try db.run("UPDATE pacer_meter_periods SET resets_at = NULL WHERE \(due)")
  }

  /// After the zone data changes, keeps each running period's end at midnight on its date.
  func moveMetersWithZoneData(of member: Member) throws {
    let running: [(Int64, Instant, Zone)] = try db.all(
      """
      SELECT rowid AS item, resets_at, ends_zone FROM pacer_meter_periods
      WHERE member = \(member.key) AND resets_at IS NOT NULL AND ends_zone IS NOT NULL
      """
    ) { (try $0["item"], try $0["resets_at"], try $0["ends_zone"]) }
    for (item, old, zone) in running {
      try scope.move(item, of: .meterReset, from: old, to: zone.midnight(nearest: old))
      try db.run("UPDATE pacer_meter_periods SET ends_at = resets_at WHERE rowid = \(item)")
    }
  }
}

extension Zone {
  /// For a time that was a midnight under the zone's former rules: that of the same date.
  func midnight(nearest time: Instant) -> Instant { startOfDay(date(at: time + .hours(12))) }
}
