import PacerSystem
import PacerTime

extension Forecast {
  private static let chartRows: Int = 31
  private static let chartWidth: Int = 40

  /// With `today`, each table also shows how this forecast differs from it.
  func text(against today: Forecast?) -> String {
    let tables: [String] = [
      Self.table("job", jobs, against: today?.jobs),
      Self.table("channel", messages, against: today?.messages),
      Self.table("event", events, against: today?.events),
    ].compactMap { $0 }
    let heading: String = "From \(start) until \(end), on a copy of the store. Nothing was sent."
    guard !days.isEmpty || !tables.isEmpty else { return heading + "\n\nNothing falls due." }
    return ([heading] + tables + (days.isEmpty ? [] : [chart, peaks])).joined(separator: "\n\n")
  }

  private static func table(_ noun: String, _ counts: [String: Int], against today: [String: Int]?)
    -> String?
  {
    let names: [String] = Set(counts.keys).union((today ?? [:]).keys).sorted()
    guard !names.isEmpty else { return nil }
    let rows: [Comparison] = names.map {
      Comparison(name: $0, count: counts[$0] ?? 0, today: today?[$0] ?? 0)
    }
    let table: Table<Comparison> =
      today == nil
      ? Table([noun: \.name, "count": \.count.grouped])
      : Table([
        noun: \.name, "today": \.today.grouped, "what if": \.count.grouped, "change": \.change,
      ])
    return table.render(rows)
  }

  private var chart: String {
    let first: CivilDate = Zone.utc.date(at: start)
    let length: Int = Zone.utc.date(at: end).dayNumber - first.dayNumber + 1
    let step: Int = (length + Self.chartRows - 1) / Self.chartRows
    let bars: [(CivilDate, Int)] = stride(from: 0, to: length, by: step).map { offset in
      let dates: [CivilDate] = (offset..<offset + step).map { first.adding(days: $0) }
      return (first.adding(days: offset), dates.reduce(0) { $0 + (days[$1]?.total ?? 0) })
    }
    let tallest: Int = max(1, bars.map(\.1).max() ?? 0)
    let lines: [String] = bars.map { date, count in
      let bar = String(
        repeating: "█", count: (count * Self.chartWidth + tallest - 1) / tallest)
      return "\(date)  \(bar)\(count == 0 ? "" : " ")\(count.grouped)"
    }
    return (["WORK PER \(step == 1 ? "DAY" : "\(step) DAYS") (UTC)"] + lines).joined(
      separator: "\n")
  }

  private var peaks: String {
    Table<Minute>(["busiest minutes": \.at, "work": \.total.grouped, "mostly": \.mostly]).render(
      busiest)
  }
}

extension Forecast.Minute {
  fileprivate var mostly: [String] {
    jobs.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.prefix(3).map { "\($0) \($1.grouped)" }
  }
}

private struct Comparison {
  let name: String
  let count: Int
  let today: Int

  var change: String {
    count == today ? "same" : (count > today ? "+" : "-") + abs(count - today).grouped
  }
}
