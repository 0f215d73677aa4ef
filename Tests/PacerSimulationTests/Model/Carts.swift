import PacerStore
import PacerTime

/// The model of two rule files on the app's table `carts`, judged by the rows that their SQL leaves
/// in `nudged`. `nudge` fires once for each time that a cart has, and `renew` every week from it.
struct Carts {
  struct Cart: Hashable {
    var time: Instant
    var isOpen = true
  }

  /// Both files are edited together.
  struct Files: Equatable {
    var state: JobsFolder.State = .sound
    var hours = 2

    static let offsets = [2, 30, 100, -20]

    var texts: [(path: String, text: String)] {
      let own = state == .removed ? [] : [("nudge", ""), ("renew", "Every=7d\nBackfill=yes")]
      return own.map { name, more in
        let text = """
          [Job]
          Table=carts
          Due=at \(hours < 0 ? "-" : "+") \(abs(hours))h
          Where=is_open
          SQL=INSERT INTO nudged VALUES (NULL, '\(name)', :key, :row ->> 'at', :due_at, :now)
          \(more)
          \(state == .disabled ? "Enabled=no" : state == .broken ? "Evry=1d" : "")
          """
        return (name + ".job", text)
      }
    }
  }

  private struct Deadline: Hashable {
    let job: String
    let cart: Int
    let time: Instant
  }

  static let columns: SQL = "(id INTEGER PRIMARY KEY, at INTEGER, is_open INTEGER)"
  static let tables: [SQL] = [
    "CREATE TABLE carts \(columns)",
    "CREATE TABLE nudged (id INTEGER PRIMARY KEY, job, cart, time, due, at)",
  ]
  private static let week = Span.days(7)

  private(set) var rows: [Int: Cart] = [:]
  /// Every time that a cart has had, to which it may go back.
  private(set) var times: [Int: [Instant]] = [:]
  private var files = Files()
  private let began: Instant
  private let machine: Machine
  /// The number of the latest repeat that has fired.
  private var fired: [Deadline: Int64] = [:]
  /// Since when each cart and the files have been as they are, and the shortest span under which
  /// it may have been armed. An edit moves the repeat that waits, and brings back no earlier one.
  private var steadySince: [Int: (time: Instant, hours: Int)] = [:]
  private var lastRow = 0

  init(on machine: Machine, at start: Instant) {
    self.machine = machine
    began = start
  }

  mutating func write(_ new: [Int: Cart], highWater: Instant) {
    for (id, cart) in new where cart != rows[id] {
      steadySince[id] = (highWater, files.hours)
      times[id, default: []].append(cart.time)
    }
    rows = new
  }

  mutating func edit(to new: Files, highWater: Instant) {
    if new != files {
      steadySince = steadySince.mapValues { (highWater, min($0.hours, new.hours)) }
    }
    files = new
  }

  mutating func look(at db: Transaction, highWater: Instant) throws {
    let found: [(Int, Deadline, Instant, Instant)] = try db.all(
      "SELECT id, job, cart, time, due, at FROM nudged WHERE id >= \(lastRow) ORDER BY id"
    ) { try ($0[0], Deadline(job: $0[1], cart: $0[2], time: $0[3]), $0[4], $0[5]) }
    guard lastRow == 0 || found.first?.0 == lastRow else {
      throw Violation(.lost, "what a rule had committed is gone")
    }
    for (id, deadline, due, at) in found where id > lastRow {
      lastRow = id
      machine.trace.note("fired \(deadline.job)", "for cart \(deadline.cart), due \(due)")
      let (number, rest) = (due - anchor(of: deadline.time)).milliseconds
        .quotientAndRemainder(dividingBy: Self.week.milliseconds)
      guard number > fired[deadline] ?? -1 else { throw Violation(.twice, "\(deadline), \(due)") }
      fired[deadline] = number
      guard due <= at, at <= highWater else { throw Violation(.early, "\(deadline) came at \(at)") }
      let isCalledFor =
        deadline.job == "nudge" ? number == 0 && due >= began : at < due + Self.week
      guard rest == 0, isCalledFor, rows[deadline.cart] == Cart(time: deadline.time),
        files.state == .sound || files.state == .broken
      else { throw Violation(.model, "no row or file called for \(deadline), due \(due)") }
    }
  }

  /// What idle schedulers have left undone.
  func undone(at now: Instant) -> String? {
    guard files.state == .sound else { return nil }
    for (id, cart) in rows.sorted(by: { $0.key < $1.key }) where cart.isOpen {
      let first = anchor(of: cart.time)
      guard first <= now else { continue }
      if first >= began, fired[Deadline(job: "nudge", cart: id, time: cart.time)] == nil {
        return "cart \(id) was never nudged for \(first)"
      }
      let number = (now - first).milliseconds / Self.week.milliseconds
      let latest = first + Self.week * Int(number)
      let done = fired[Deadline(job: "renew", cart: id, time: cart.time)]
      let isOwed = steadySince[id].map { latest - .hours(files.hours - $0.hours) > $0.time }
      if done == nil || isOwed == true, done ?? -1 < number {
        return "cart \(id) was never renewed for \(latest)"
      }
    }
    return nil
  }

  private func anchor(of time: Instant) -> Instant { time + .hours(files.hours) }
}
