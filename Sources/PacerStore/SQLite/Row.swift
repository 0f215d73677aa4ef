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

  /// The row as an object for reports. Columns named `at`, `…_at` or `…_until` become times, and
  /// an alias such as `"data:json"` or `"paused:bool"` gives a column that type.
  package func record() throws -> JSON {
    let fields: [JSON.Field] = try statement.columnNames.enumerated().map { index, label in
      let (name, type): (String, String) = label.cut(at: ":") ?? (label, "")
      let isTime: Bool = Self.namesTime(name)
      let value: any JSONValue =
        switch statement.column(index) {
        case .null: JSON.null
        case .integer(let number) where isTime: Instant(milliseconds: number)
        case .integer(let number): type == "bool" ? JSON.bool(number != 0) : number.json
        case .real(let number): number
        case .text(let text): type == "json" ? try JSON(parsing: text) : text.json
        case .blob(let bytes): bytes.hex
        }
      return JSON.Field(name, value)
    }
    return .object(fields)
  }

  package static func namesTime(_ column: String) -> Bool {
    column == "at" || column.hasSuffix("_at") || column.hasSuffix("_until")
  }
}
