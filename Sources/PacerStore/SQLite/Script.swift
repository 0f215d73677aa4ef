import CSQLite
import PacerSystem

/// SQL statements that an admin wrote, with `:named` parameters.
package struct Script: Sendable {
  /// A script that was run for reading came to a statement that writes.
  package struct NeedsWriteLock: Error {}

  package let text: String
  package let enforcesForeignKeys: Bool

  package init(_ text: String, enforcingForeignKeys: Bool) {
    self.text = text
    enforcesForeignKeys = enforcingForeignKeys
  }

  /// Whether `--` stands outside every string.
  package var hasLineComment: Bool {
    text.split(separator: "'", omittingEmptySubsequences: false).enumerated()
      .contains { $0.offset.isMultiple(of: 2) && $0.element.contains("--") }
  }
}

extension Store {
  /// A write transaction in which `script` can be run.
  package func write<Value>(
    for script: Script, as role: Writer = .script, _ body: (Transaction) throws -> Value
  ) throws -> Value {
    let before: Writer = writer
    writer = role
    defer { writer = before }
    try connection.enforceForeignKeys(script.enforcesForeignKeys)
    return try write(body)
  }

  /// Compiles the script without running it, and throws what SQLite would.
  package func check(_ script: Script, parameters: [String]) throws {
    try connection.enforceForeignKeys(script.enforcesForeignKeys)
    try script.check(parameters: parameters, on: connection)
  }
}

extension Transaction {
  /// Compiles the script without running it, and throws what SQLite would. It also refuses a name
  /// in double quotes that is no column's, which SQLite would silently take for text.
  package func check(_ script: Script, parameters: [String]) throws {
    try script.check(parameters: parameters, on: connection)
    guard script.text.contains("\"") else { return }
    pacer_sqlite_allow_double_quoted_strings(connection.handle, 0)
    defer { pacer_sqlite_allow_double_quoted_strings(connection.handle, 1) }
    do {
      try script.check(parameters: parameters, on: connection)
    } catch let error as StoreError where !error.isEnvironmental {
      // The app's own views and triggers may rely on that.
      let name: Substring = error.message.trimmingPrefix("no such column: ").drop { $0 == "\"" }
        .prefix { $0 != "\"" }
      guard script.text.contains("\"\(name)\"") else { return }
      throw Failure.input(
        "no such column: \(name.printable)", remedy: "If it is text, put it in single quotes.")
    }
  }

  /// Returns the number of rows changed, and whether it `keepsToRows`, and so could share a
  /// transaction. `shouldStop` is asked often, even within a statement.
  package func run(
    _ script: Script, parameters: [String: SQLValue], mayWrite: Bool,
    shouldStop: @escaping () -> Bool, visit: (Row) throws -> Void
  ) throws -> (changed: Int, keepsToRows: Bool) {
    var changed: Int = 0
    let reader = ScriptReader(on: connection)
    try connection.stopping(when: shouldStop) {
      try reader.each(of: script, parameters: parameters) { statement in
        guard mayWrite || sqlite3_stmt_readonly(statement.handle) != 0 else {
          throw Script.NeedsWriteLock()
        }
        changed += try finish(statement, visit: visit)
      }
    }
    return (changed, reader.keepsToRows)
  }

  /// Returns the number of rows that the statement itself changed.
  func finish(_ statement: Statement, visit: (Row) throws -> Void) throws -> Int {
    defer { sqlite3_reset(statement.handle) }
    let before: Int64 = changeCount
    while try connection.step(statement, text: statement.text) {
      try visit(Row(statement: statement))
    }
    // `changeCount` includes rows that triggers changed, so it only tells whether any row did.
    // `sqlite3_changes64` leaves those out, but keeps its previous value after a CREATE.
    return changeCount > before ? Int(sqlite3_changes64(connection.handle)) : 0
  }
}

extension Script {
  /// With no store, only the syntax and the parameters can be known.
  package func checkSyntax(parameters: [String]) throws {
    let empty = try Connection(filename: ":memory:", calling: "memory")
    try check(parameters: parameters, on: empty, lacksTables: true)
  }

  fileprivate func check(parameters: [String], on connection: Connection, lacksTables: Bool = false)
    throws
  {
    let reader = ScriptReader(on: connection, ignoringPragmas: true)
    do {
      let nulls: [String: SQLValue] = Dictionary(parameters.map { ($0, .null) }) { first, _ in first
      }
      try reader.each(of: self, parameters: nulls) { _ in }
    } catch let error as StoreError where lacksTables || reader.changesSchema {
      // What is missing may be there by the time that the statement runs.
      if !error.message.hasPrefix("no such ") && !error.message.contains("no column") {
        throw error
      }
    }
  }
}

extension Connection {
  /// The setting cannot change inside a transaction, and changing it recompiles every statement.
  fileprivate func enforceForeignKeys(_ isOn: Bool) throws {
    guard enforcesForeignKeys != isOn else { return }
    try execute(script: "PRAGMA foreign_keys = \(isOn ? "ON" : "OFF")")
    enforcesForeignKeys = isOn
  }
}
