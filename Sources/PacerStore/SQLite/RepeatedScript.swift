import CSQLite
import PacerSystem
import PacerTime

/// A script's statements, kept compiled on a connection.
struct CompiledScript {
  /// Each with the position of the value for each of its parameters.
  fileprivate var statements: [(statement: Statement, positions: [Int])] = []
}

extension Transaction {
  /// For a script that is run for one row after another, and so is compiled only once. `values`
  /// are those of `parameters`, in order. Returns the number of rows changed.
  @discardableResult
  package func run(
    _ script: Script, parameters: [String], values: [SQLValue],
    visit: (Row) throws -> Void = { _ in }
  ) throws -> Int {
    var changed: Int = 0
    let text = StatementText(script.text)
    if let compiled = connection.scripts[text] {
      for (statement, positions) in compiled.statements {
        for (offset, position) in positions.enumerated() {
          try connection.check(statement.bind(values[position], at: Int32(offset + 1)), in: "")
        }
        changed += try finish(statement, visit: visit)
      }
    } else {
      // Each is run before the next is compiled, since that may name what this one makes.
      var compiled = CompiledScript()
      try ScriptReader(on: connection).each(
        of: script, parameters: Dictionary(uniqueKeysWithValues: zip(parameters, values))
      ) { statement in
        compiled.statements.append(
          (statement, statement.parameterNames.compactMap(parameters.firstIndex)))
        changed += try finish(statement, visit: visit)
      }
      connection.scripts[text] = compiled
    }
    try refuseBrokenForeignKeys()
    return changed
  }

  /// Interrupts any statement of `body` that is still going after `limit`. SQLite then rolls back
  /// the whole transaction, if that statement writes.
  package func within<Value>(_ limit: Span, _ body: () throws -> Value) throws -> Value {
    let stopwatch = Stopwatch()
    do {
      return try connection.stopping(when: { stopwatch.elapsed >= limit }, body)
    } catch let error as StoreError where error.isInterrupted {
      throw Failure.work("timed out after \(limit)")
    }
  }

  /// A deferred key would otherwise fail the commit, and with it every other row of the batch.
  private func refuseBrokenForeignKeys() throws {
    var (broken, highest): (Int32, Int32) = (0, 0)
    sqlite3_db_status(connection.handle, SQLITE_DBSTATUS_DEFERRED_FKS, &broken, &highest, 0)
    guard broken != 0 else { return }
    throw StoreError(
      code: SQLITE_CONSTRAINT, message: "FOREIGN KEY constraint failed", path: connection.path,
      statement: "COMMIT")
  }
}
