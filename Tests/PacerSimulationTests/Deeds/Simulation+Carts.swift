import PacerStore
import PacerTime

/// What the app does to a table that has rule files on it, and what an admin does to those.
extension Simulation {
  static let cartChanges = ["save", "replace", "revert", "close", "delete", "shift", "rebuild"]

  /// A few changes in one transaction, so that some follow a rebuild before Pacer can look.
  func changeCarts() throws {
    guard !checker.isClockWild else { return }
    var rows = checker.carts.rows
    let changes = (0..<dice.roll(1...4)).map { _ in dice.pick(Self.cartChanges) }
    let isCommitted = try writeAsApp { app in
      for change in changes {
        for statement in statements(for: change, of: dice.roll(1...6), in: &rows) {
          try app.run(statement)
        }
      }
    }
    guard isCommitted else { return }
    for change in changes { trace.note("cart \(change)") }
    checker.carts.write(rows, highWater: highWater)
  }

  func editRuleFiles() throws {
    var folder = checker.chores.folder
    folder.rules.state = dice.pick(weighted: [
      (12, .sound), (2, .disabled), (2, .removed), (2, .broken),
    ])
    if folder.rules.state != .broken { (folder.post, folder.tally) = (.sound, .sound) }
    if folder.rules.state == .sound { folder.rules.hours = dice.pick(Carts.Files.offsets) }
    trace.note("rules \(folder.rules.state)", "\(folder.rules.hours)h")
    try install(folder)
  }

  private func statements(for change: String, of id: Int, in rows: inout [Int: Carts.Cart])
    -> [SQL]
  {
    switch change {
    case "delete":
      rows[id] = nil
      return ["DELETE FROM carts WHERE id = \(id)"]
    case "close":
      rows[id]?.isOpen.toggle()
      return ["UPDATE carts SET is_open = NOT is_open WHERE id = \(id)"]
    case "shift":
      let span = dice.span(upTo: .days(3))
      rows = rows.mapValues { Carts.Cart(time: $0.time + span, isOpen: $0.isOpen) }
      return ["UPDATE carts SET at = at + \(span)"]
    case "rebuild":
      return [
        "CREATE TABLE new_carts \(Carts.columns)", "INSERT INTO new_carts SELECT * FROM carts",
        "DROP TABLE carts", "ALTER TABLE new_carts RENAME TO carts",
      ]
    default:
      let fresh = now - .days(2) + dice.span(upTo: .days(6))
      let time = change == "revert" ? dice.pick(checker.carts.times[id] ?? [fresh]) : fresh
      rows[id] = Carts.Cart(time: time)
      let row: SQL = "INTO carts VALUES (\(id), \(time), 1)"
      return change == "replace"
        ? ["REPLACE \(row)"] : ["INSERT \(row) ON CONFLICT DO UPDATE SET at = \(time), is_open = 1"]
    }
  }
}
