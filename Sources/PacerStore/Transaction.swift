import CSQLite
import PacerSystem
import PacerTime

/// A consistent view of the store, at one instant.
package struct Transaction {
  let connection: Connection
  /// Read once, after the lock is won. SQL never asks for the time itself.
  package let now: Instant
  var budget: TimeBudget?

  package var log: Log { connection.log }

  /// False once SQLite has rolled back by itself, as it may after a full disk or an I/O error.
  package var isOpen: Bool { connection.isInTransaction }

  /// Grows with every row that this connection changes.
  package var changeCount: Int64 { sqlite3_total_changes64(connection.handle) }

  /// Returns the number of rows changed.
  @discardableResult
  package func run(_ sql: SQL) throws -> Int {
    try connection.query(sql)
    return Int(sqlite3_changes64(connection.handle))
  }

  package func insert<Entity>(_ sql: SQL) throws -> Key<Entity> {
    try connection.query(sql)
    return Key(rawValue: sqlite3_last_insert_rowid(connection.handle))
  }

  /// The first column of the first row; nil if there is no row, or NULL in it.
  package func value<Value: Storable>(_ sql: SQL) throws -> Value? {
    try first(sql) { row -> Value? in try row[0] } ?? nil
  }

  package func count(_ sql: SQL) throws -> Int { try value(sql) ?? 0 }

  package func exists(_ sql: SQL) throws -> Bool { try first(sql) { _ in true } ?? false }

  /// The first column of every row.
  package func all<Value: Storable>(_ sql: SQL) throws -> [Value] { try all(sql) { try $0[0] } }

  /// A row of two columns. Anything wider is read by name, as a record.
  package func first<Left: Storable, Right: Storable>(_ sql: SQL) throws -> (Left, Right)? {
    try first(sql) { (try $0[0], try $0[1]) }
  }

  package func all<Left: Storable, Right: Storable>(_ sql: SQL) throws -> [(Left, Right)] {
    try all(sql) { (try $0[0], try $0[1]) }
  }

  /// The first row, as a struct whose properties name its columns.
  package func record<Value: Decodable>(_ sql: SQL) throws -> Value? {
    try first(sql) { try $0.decode() }
  }

  package func records<Value: Decodable>(_ sql: SQL) throws -> [Value] {
    try all(sql) { try $0.decode() }
  }

  package func first<Value>(_ sql: SQL, as decode: (Row) throws -> Value) throws -> Value? {
    var result: Value?
    try connection.query(sql) { row in
      result = try decode(row)
      return false
    }
    return result
  }

  package func all<Value>(_ sql: SQL, as decode: (Row) throws -> Value) throws -> [Value] {
    var results: [Value] = []
    try each(sql) { results.append(try decode($0)) }
    return results
  }

  package func each(_ sql: SQL, _ visit: (Row) throws -> Void) throws {
    try connection.query(sql) { row in
      try visit(row)
      return true
    }
  }

  /// Runs `body` so that a fault in its data undoes only its own changes, and comes back as a
  /// value. A fault of the machine is thrown, since the whole batch must then be tried again.
  package func isolating<Value>(_ body: () throws -> Value) throws -> Result<Value, any Error> {
    try run("SAVEPOINT item")
    do {
      let value: Value = try body()
      try run("RELEASE item")
      return .success(value)
    } catch {
      if error.isOfTheMachine || !connection.isInTransaction { throw error }
      try run("ROLLBACK TO item")
      try run("RELEASE item")
      return .failure(error)
    }
  }
}
