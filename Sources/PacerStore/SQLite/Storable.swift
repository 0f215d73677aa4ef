import PacerSystem
import PacerTime

package enum SQLValue: Sendable, Hashable {
  case null
  case integer(Int64)
  case real(Double)
  case text(String)
  case blob([UInt8])

  func mismatch(_ expected: String) -> Failure {
    let found: String =
      switch self {
      case .null: "nothing"
      case .integer(let number): String(number)
      case .real(let number): String(number)
      case .text(let text): text.quoted
      case .blob: "bytes"
      }
    return .work("expected \(expected) in the store but found \(found)")
  }
}

/// A value that fits in one column.
package protocol Storable {
  var sqlValue: SQLValue { get }
  init(sqlValue: SQLValue) throws
}

/// Stored as the text that it prints and parses.
package protocol StoredAsText: Storable, Parsable, CustomStringConvertible {}

extension StoredAsText {
  package var sqlValue: SQLValue { .text(description) }
  package init(sqlValue: SQLValue) throws { try self.init(parsing: String(sqlValue: sqlValue)) }
}

extension Storable where Self: RawRepresentable, RawValue: Storable {
  package var sqlValue: SQLValue { rawValue.sqlValue }

  package init(sqlValue: SQLValue) throws {
    guard let value = Self(rawValue: try RawValue(sqlValue: sqlValue)) else {
      throw sqlValue.mismatch("a \(Self.self)")
    }
    self = value
  }
}

extension SQLValue: Storable {
  package var sqlValue: SQLValue { self }
  package init(sqlValue: SQLValue) { self = sqlValue }
}

extension Optional: Storable where Wrapped: Storable {
  package var sqlValue: SQLValue { self?.sqlValue ?? .null }

  package init(sqlValue: SQLValue) throws {
    if case .null = sqlValue { self = nil } else { self = try Wrapped(sqlValue: sqlValue) }
  }
}

extension Int64: Storable {
  package var sqlValue: SQLValue { .integer(self) }

  package init(sqlValue: SQLValue) throws {
    guard case .integer(let number) = sqlValue else { throw sqlValue.mismatch("a whole number") }
    self = number
  }
}

/// A count or an amount, on which the rules do plain arithmetic. Keys are `Int64`.
extension Int: Storable {
  /// Beyond any real count, and far enough from overflow to be summed and scaled.
  private static let storable: ClosedRange<Int64> = -(1 << 48)...(1 << 48)

  package var sqlValue: SQLValue { .integer(Int64(self)) }

  package init(sqlValue: SQLValue) throws {
    let number = try Int64(sqlValue: sqlValue)
    guard Self.storable.contains(number) else { throw sqlValue.mismatch("a smaller number") }
    self.init(number)
  }
}

extension Bool: Storable {
  package var sqlValue: SQLValue { .integer(self ? 1 : 0) }
  package init(sqlValue: SQLValue) throws { self = try Int64(sqlValue: sqlValue) != 0 }
}

extension Double: Storable {
  package var sqlValue: SQLValue { .real(self) }

  package init(sqlValue: SQLValue) throws {
    guard case .real(let number) = sqlValue else {
      self.init(try Int64(sqlValue: sqlValue))
      return
    }
    guard abs(number) <= 0x1p48 else { throw sqlValue.mismatch("a smaller number") }
    self = number
  }
}

extension String: Storable {
  package var sqlValue: SQLValue { .text(self) }

  package init(sqlValue: SQLValue) throws {
    guard case .text(let text) = sqlValue else { throw sqlValue.mismatch("text") }
    self = text
  }
}

extension [UInt8]: Storable {
  package var sqlValue: SQLValue { .blob(self) }

  package init(sqlValue: SQLValue) throws {
    guard case .blob(let bytes) = sqlValue else { throw sqlValue.mismatch("bytes") }
    self = bytes
  }
}

extension JSON: Storable {
  package var sqlValue: SQLValue { self == .null ? .null : .text(text) }

  package init(sqlValue: SQLValue) throws {
    self = try String?(sqlValue: sqlValue).map(JSON.init(parsing:)) ?? .null
  }
}

extension Instant: Storable {
  package var sqlValue: SQLValue { .integer(milliseconds) }
  package init(sqlValue: SQLValue) throws { self.init(milliseconds: try Int64(sqlValue: sqlValue)) }
}

extension Span: Storable {
  package var sqlValue: SQLValue { .integer(milliseconds) }
  package init(sqlValue: SQLValue) throws { self.init(milliseconds: try Int64(sqlValue: sqlValue)) }
}

extension Zone: StoredAsText {}
extension CivilDate: StoredAsText {}
extension TimeOfDay: StoredAsText {}
extension ProcessIdentity: Storable, Decodable {}

/// A stored choice in a listing. A damaged one is shown as it is, so that an admin can find it.
package struct Unchecked<Value: Choice>: Storable, JSONText, Equatable {
  package let description: String

  package init(parsing text: String) { description = text }
  package init(sqlValue: SQLValue) { description = sqlValue.json.plainText }

  package static var schema: Schema { Value.schema }
  package var sqlValue: SQLValue { .text(description) }
  package var value: Value? { Value(rawValue: description) }
}

extension SQLValue: JSONValue {
  package var json: JSON {
    switch self {
    case .null: .null
    case .integer(let number): .integer(number)
    case .real(let number): .number(number)
    case .text(let text): .string(text)
    case .blob(let bytes): .string(bytes.hex)
    }
  }
}

extension Omitted: Storable where Value: Storable {
  package init(sqlValue: SQLValue) throws {
    self.init(wrappedValue: try Value?(sqlValue: sqlValue))
  }

  package var sqlValue: SQLValue { wrappedValue.sqlValue }
}
