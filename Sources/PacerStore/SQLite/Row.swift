import CSQLite
import PacerSystem
import PacerTime

/// The row that a query stands on. It is valid only inside the closure that receives it.
package struct Row {
  let statement: Statement

  package subscript<Value: Storable>(name: String) -> Value {
    get throws {
      guard let index = statement.index(of: name) else {
        throw Failure.work("the query has no column \(name.quoted)")
      }
      return try self[index]
    }
  }

  package subscript<Value: Storable>(index: Int) -> Value {
    get throws {
      do { return try Value(sqlValue: statement.column(index)) } catch let failure as Failure {
        throw failure.at(statement.columnNames[index])
      }
    }
  }

  // For loops over a million rows, in which the generic subscript costs more than the query.
  package func value(at index: Int) -> SQLValue { statement.column(index) }

  package var values: [SQLValue] { statement.columnNames.indices.map(statement.column) }

  /// Nil unless it is a whole number.
  package func integer(at index: Int) -> Int64? {
    if case .integer(let number) = statement.column(index) { number } else { nil }
  }

  /// Nil unless it is text.
  package func text(at index: Int) -> String? {
    if case .text(let text) = statement.column(index) { text } else { nil }
  }

  /// For a query whose columns the program does not know. Those named like a time become one.
  package var untyped: JSON {
    let fields: [JSON.Field] = statement.columnNames.enumerated().map { index, name in
      let value: SQLValue = statement.column(index)
      guard case .integer(let number) = value, Self.namesTime(name) else {
        return JSON.Field(name, value)
      }
      return JSON.Field(name, Instant(milliseconds: number))
    }
    return .object(fields)
  }

  package static func namesTime(_ column: String) -> Bool {
    column == "at" || column.hasSuffix("_at") || column.hasSuffix("_until")
  }
}

extension Row: RecordSource {
  package func isNull(_ name: String) throws -> Bool { try self[name] as SQLValue == .null }

  /// A list or a record is stored as JSON.
  package func value<Value: Decodable>(_ type: Value.Type, named name: String) throws -> Value {
    let column: SQLValue = try self[name]
    return try locating(name) {
      // Text that is not valid UTF-8 comes as bytes, and must not hide the rest of a listing.
      if case .blob(let bytes) = column, type == String.self, let text = bytes.hex as? Value {
        return text
      }
      return try (type as? any Storable.Type)?.init(sqlValue: column) as? Value
        ?? Value.reading { _ in try JSON(sqlValue: column) }
    }
  }
}
