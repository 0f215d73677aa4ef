/// A value whose JSON has a known shape.
package protocol JSONShaped: JSONValue, Sendable {
  static var schema: Schema { get }
}

/// A `JSONShaped` value that can also be read from JSON. Every property of a `Record` must be one.
package protocol JSONCodable: JSONShaped, Codable {
  static var placement: FieldPlacement { get }

  init(json: JSON) throws
}

/// How a property appears in its record's object.
package enum FieldPlacement: Sendable {
  case always, unlessNull, inline
}

extension JSONCodable {
  package static var placement: FieldPlacement { .always }
}

/// A value with its own code for JSON. It is `Codable` only so that it can be a property of a
/// record; a record's coders never call its `encode(to:)` or `init(from:)`.
package protocol CustomJSON: JSONCodable {}

extension CustomJSON {
  package func encode(to encoder: any Encoder) throws { throw Self.notARecord }
  package init(from decoder: any Decoder) throws { throw Self.notARecord }

  private static var notARecord: Failure { .work("\(Self.self) is not a record") }
}

/// One whose JSON is the text that it prints and parses.
package protocol JSONText: CustomJSON, Parsable, CustomStringConvertible {}

extension JSONText {
  package var json: JSON { .string(description) }

  package init(json: JSON) throws { try self.init(parsing: String(json: json)) }
}

extension JSON: CustomJSON {
  package static var schema: Schema { .any }

  package init(json: JSON) { self = json }

  fileprivate func required<Value>(_ value: Value?, _ expected: String) throws -> Value {
    guard let value else { throw Failure.work("expected \(expected) but found \(text.quoted)") }
    return value
  }
}

extension Bool: JSONCodable {
  package static var schema: Schema { .boolean }

  package init(json: JSON) throws { self = try json.required(json.bool, "true or false") }
}

extension Int: JSONCodable {
  package static var schema: Schema { .integer }

  package init(json: JSON) throws { self = try json.required(json.int, "a whole number") }
}

extension Int64: JSONCodable {
  package static var schema: Schema { .integer }

  package init(json: JSON) throws { self.init(try Int(json: json)) }
}

extension Double: JSONCodable {
  package static var schema: Schema { .number }

  package init(json: JSON) throws {
    if case .number(let number) = json { self = number } else { self.init(try Int(json: json)) }
  }
}

extension String: JSONCodable {
  package static var schema: Schema { .string() }

  package init(json: JSON) throws { self = try json.required(json.string, "text") }
}

extension Optional: JSONShaped, JSONCodable where Wrapped: JSONCodable {
  package static var schema: Schema { .nullable(Wrapped.schema) }

  package init(json: JSON) throws { self = json == .null ? nil : try Wrapped(json: json) }
}

extension Array: JSONShaped, JSONCodable where Element: JSONCodable {
  package static var schema: Schema { .array(Element.schema) }

  package init(json: JSON) throws {
    guard case .array(let elements) = json else { throw Failure.work("expected a list") }
    self = try elements.map(Element.init(json:))
  }
}

/// In the order of its keys.
extension Dictionary: JSONValue, JSONShaped, JSONCodable where Key == String, Value: JSONCodable {
  package static var schema: Schema { .object(name: nil, [], others: Value.schema) }

  package var json: JSON { .object(sorted { $0.key < $1.key }.map { JSON.Field($0, $1) }) }

  package init(json: JSON) throws {
    self.init(try json.fields.map { ($0.name, try Value(json: $0.value)) }) { first, _ in first }
  }
}

/// An object with one field for each case of a choice, in their order.
package struct PerChoice<Key: Choice, Value: JSONCodable>: CustomJSON {
  package let entries: [(key: Key, value: Value)]

  package init(_ value: (Key) throws -> Value) rethrows {
    entries = try Key.allCases.map { ($0, try value($0)) }
  }

  package init(json: JSON) throws { try self.init { try Value(json: json[$0.rawValue]) } }

  package static var schema: Schema {
    .object(name: nil, Key.allCases.map { Schema.Property($0.rawValue, Value.schema) })
  }

  package var json: JSON { .object(entries.map { JSON.Field($0.key.rawValue, $0.value) }) }
}

/// An object whose fields keep the order that they were given in.
package struct Ordered<Value: JSONCodable>: CustomJSON {
  package let entries: [(key: String, value: Value)]

  package init(_ entries: [(key: String, value: Value)]) { self.entries = entries }

  package init(json: JSON) throws {
    entries = try json.fields.map { ($0.name, try Value(json: $0.value)) }
  }

  package static var schema: Schema { [String: Value].schema }
  package var json: JSON { .object(entries.map { JSON.Field($0.key, $0.value) }) }
}
