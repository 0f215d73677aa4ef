/// A JSON value. Objects keep their order, so output reads the way it was written.
package enum JSON: Sendable, Equatable {
  case null
  case bool(Bool)
  case integer(Int64)
  case number(Double)
  case string(String)
  case array([JSON])
  case object([Field])

  package struct Field: Sendable, Equatable {
    package let name: String
    package let value: JSON

    package init(_ name: String, _ value: any JSONValue) {
      self.name = name
      self.value = value.json
    }
  }

  /// A missing field reads as `null`.
  package subscript(name: String) -> JSON {
    get { fields.first { $0.name == name }?.value ?? .null }
    set {
      var updated: [Field] = fields
      if let index = updated.firstIndex(where: { $0.name == name }) {
        updated[index] = Field(name, newValue)
      } else {
        updated.append(Field(name, newValue))
      }
      self = .object(updated)
    }
  }

  /// This object with the fields of `other` added or replaced.
  package func merging(_ other: JSON) -> JSON {
    // A search for each field is quickest for a few, but quadratic for an object from outside.
    guard other.fields.count > 16 else {
      return other.fields.reduce(into: self) { $0[$1.name] = $1.value }
    }
    var merged: [Field] = fields
    var positions: [String: Int] = Dictionary(zip(merged.map(\.name), 0...)) { first, _ in first }
    for field in other.fields {
      if let position = positions[field.name] {
        merged[position] = field
      } else {
        positions[field.name] = merged.count
        merged.append(field)
      }
    }
    return .object(merged)
  }

  package func without(_ names: [String]) -> JSON {
    .object(fields.filter { !names.contains($0.name) })
  }

  package var fields: [Field] { if case .object(let fields) = self { fields } else { [] } }
  package var elements: [JSON] { if case .array(let elements) = self { elements } else { [] } }
  package var string: String? { if case .string(let text) = self { text } else { nil } }
  package var bool: Bool? { if case .bool(let flag) = self { flag } else { nil } }
  package var int: Int? { if case .integer(let number) = self { Int(number) } else { nil } }

  /// A string without its quotes, `null` as nothing, and anything else as JSON text.
  package var plainText: String { self == .null ? "" : string ?? text }
}

extension JSON: ExpressibleByDictionaryLiteral {
  package init(dictionaryLiteral fields: (String, any JSONValue)...) {
    self = .object(fields.map { Field($0, $1) })
  }
}

/// A value with one JSON form.
package protocol JSONValue {
  var json: JSON { get }
}

extension JSON: JSONValue { package var json: JSON { self } }
extension Bool: JSONValue { package var json: JSON { .bool(self) } }
extension Int: JSONValue { package var json: JSON { .integer(Int64(self)) } }
extension Int64: JSONValue { package var json: JSON { .integer(self) } }
extension Double: JSONValue { package var json: JSON { .number(self) } }
extension String: JSONValue { package var json: JSON { .string(self) } }

extension Optional: JSONValue where Wrapped: JSONValue {
  package var json: JSON { self?.json ?? .null }
}

extension Array: JSONValue where Element: JSONValue {
  package var json: JSON { .array(map { $0.json }) }
}
