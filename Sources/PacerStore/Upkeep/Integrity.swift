import CSQLite
import PacerSystem

extension Connection {
  /// Throws if the file, or one table of it, is damaged. `checkStop` may throw to end the check.
  func checkIntegrity(of table: String? = nil, checkStop: () throws -> Void) throws {
    let subject: String = table.map { "(\(SQL(literal: $0).text))" } ?? ""
    func faults(foundBy pragma: String) throws -> [String] {
      let db = Transaction(connection: self, now: .earliest)
      return try polling(checkStop) { try db.all(SQL(trusted: "PRAGMA \(pragma)\(subject)")) }
    }
    var found: [String]
    do {
      found = try faults(foundBy: "integrity_check")
    } catch let error as StoreError where !error.isEnvironmental {
      // The app's indexes and constraints may need collations or functions that only it has.
      // The quick check wants each collation to exist, but does not test the order of an index.
      sqlite3_collation_needed(handle, nil) { _, handle, _, name in
        sqlite3_create_collation(handle, name, SQLITE_UTF8, nil) { _, _, _, _, _ in -1 }
      }
      try execute(script: "PRAGMA ignore_check_constraints = ON")
      let quick: Result<[String], any Error> = Result { try faults(foundBy: "quick_check") }
      try execute(script: "PRAGMA ignore_check_constraints = OFF")
      found = try quick.get()
    }
    guard found != ["ok"] else { return }
    let fault: Substring = found.first?.split(separator: "\n").last ?? ""
    throw StoreError(code: SQLITE_CORRUPT, message: "damaged: \(fault)", path: path, statement: "")
  }

  private func polling<Value>(_ checkStop: () throws -> Void, _ body: () throws -> Value) throws
    -> Value
  {
    try withoutActuallyEscaping(checkStop) { checkStop in
      var reason: (any Error)?
      func mustStop() -> Bool {
        do { try checkStop() } catch { reason = error }
        return reason != nil
      }
      do { return try stopping(when: mustStop, every: 10_000, body) } catch {
        throw reason ?? error
      }
    }
  }
}
