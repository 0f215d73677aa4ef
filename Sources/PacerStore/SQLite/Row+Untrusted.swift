import CSQLite
import PacerSystem

extension Transaction {
  /// Makes the queries in `body` refuse a value of over `limit` bytes before it is in memory.
  package func refusingValues<Value>(over limit: Int, _ body: () throws -> Value) throws -> Value {
    let usual: Int32 = sqlite3_limit(connection.handle, SQLITE_LIMIT_LENGTH, Int32(clamping: limit))
    defer { sqlite3_limit(connection.handle, SQLITE_LIMIT_LENGTH, usual) }
    do {
      return try body()
    } catch let error as StoreError where error.code == SQLITE_TOOBIG {
      throw Failure.input(
        "a value of over \(limit.counting("byte")) is too long", remedy: "Shorten it.")
    }
  }
}

extension Row {
  /// The columns of a row that another program wrote, without its NULLs. Drivers bind text as
  /// bytes too, so both come back as text: whole, valid and at most `limit` bytes long.
  package func untrustedValues(upTo limit: Int) throws -> [String: SQLValue] {
    var values: [String: SQLValue] = [:]
    for (index, name) in statement.columnNames.enumerated() {
      let column = Int32(index)
      let start: UnsafeRawPointer?
      switch sqlite3_column_type(statement.handle, column) {
      case SQLITE_NULL: continue
      case SQLITE_TEXT: start = UnsafeRawPointer(sqlite3_column_text(statement.handle, column))
      case SQLITE_BLOB: start = sqlite3_column_blob(statement.handle, column)
      default:
        values[name] = statement.column(index)
        continue
      }
      let count: Int = start == nil ? 0 : Int(sqlite3_column_bytes(statement.handle, column))
      let bytes = UnsafeRawBufferPointer(start: start, count: count)
      values[name] = .text(try locating(name) { try Self.text(of: bytes, upTo: limit) })
    }
    return values
  }

  private static func text(of bytes: UnsafeRawBufferPointer, upTo limit: Int) throws -> String {
    guard bytes.count <= limit else {
      throw Failure.input(
        "\(bytes.count.counting("byte")) is too long", remedy: "Use at most \(limit.grouped).")
    }
    guard !bytes.contains(0), let text = String(valid: bytes) else {
      throw Failure.input("this is not text", remedy: "Write UTF-8, without NUL characters.")
    }
    return text
  }
}
