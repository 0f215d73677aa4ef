import CSQLite
import PacerSystem

/// SQL statements that an admin wrote, with `:named` parameters.
package struct Script: Sendable {
  /// A script that was run for reading came to a statement that writes.
  package struct NeedsWriteLock: Error {}

  let text: String

  package init(_ text: String) { self.text = text }
}

private final class Supervisor {
  let shouldStop: () -> Bool

  init(_ shouldStop: @escaping () -> Bool) { self.shouldStop = shouldStop }
}

extension Transaction {
  /// Returns the number of rows changed. `shouldStop` is asked often, even within a statement.
  package func run(
    _ script: Script, parameters: [String: SQLValue], mayWrite: Bool,
    shouldStop: @escaping () -> Bool, visit: (Row) throws -> Void
  ) throws -> Int {
    let handle: OpaquePointer = connection.handle
    let supervisor: Unmanaged<Supervisor> = .passRetained(Supervisor(shouldStop))
    sqlite3_progress_handler(
      handle, 1000,
      { context in
        context.map { Unmanaged<Supervisor>.fromOpaque($0).takeUnretainedValue().shouldStop() }
          == true ? 1 : 0
      }, supervisor.toOpaque())
    // A COMMIT of its own would split the script from the record that it ran.
    sqlite3_set_authorizer(
      handle, { _, action, _, _, _, _ in action == SQLITE_TRANSACTION ? SQLITE_DENY : SQLITE_OK },
      nil)
    defer {
      sqlite3_set_authorizer(handle, nil, nil)
      sqlite3_progress_handler(handle, 0, nil, nil)
      supervisor.release()
    }
    var changed: Int = 0
    try script.text.withCString { start in
      var rest: UnsafePointer<CChar>? = start
      while let statement = try compileNext(from: &rest) {
        guard mayWrite || sqlite3_stmt_readonly(statement.handle) != 0 else {
          throw Script.NeedsWriteLock()
        }
        try bind(parameters, to: statement)
        let text: String = sqlite3_sql(statement.handle).map { String(cString: $0) } ?? ""
        let before: Int64 = sqlite3_total_changes64(handle)
        while try connection.step(statement, text: text) { try visit(Row(statement: statement)) }
        // The total counts what triggers did too, and the other stands still through a CREATE.
        if sqlite3_total_changes64(handle) > before { changed += Int(sqlite3_changes64(handle)) }
      }
    }
    return changed
  }

  private func compileNext(from rest: inout UnsafePointer<CChar>?) throws -> Statement? {
    while let start = rest, start.pointee != 0 {
      var compiled: OpaquePointer?
      let code: Int32 = sqlite3_prepare_v2(connection.handle, start, -1, &compiled, &rest)
      guard code != SQLITE_AUTH else {
        throw Failure.work("the SQL is already one transaction", remedy: "Remove BEGIN and COMMIT.")
      }
      try connection.check(code, in: String(cString: start))
      if let compiled { return Statement(handle: compiled) }
    }
    return nil
  }

  private func bind(_ parameters: [String: SQLValue], to statement: Statement) throws {
    for offset in 0..<sqlite3_bind_parameter_count(statement.handle) {
      let name: String =
        sqlite3_bind_parameter_name(statement.handle, offset + 1).map { String(cString: $0) } ?? "?"
      guard let value = parameters[name] else {
        throw Failure.unknown("parameter", name, among: parameters.keys.sorted())
      }
      try connection.check(statement.bind(value, at: offset + 1), in: name)
    }
  }
}
