/// A struct whose stored properties are its fields, in their order and with their names in snake
/// case. That one declaration gives its JSON, its schema, and how to read it from JSON or a row.
package protocol Record: JSONCodable {
  /// What the OpenAPI document calls it.
  static var schemaName: String { get }
}

extension Record {
  package static var schemaName: String { String(describing: Self.self) }

  package static var schema: Schema {
    let probe = SchemaProbe()
    do {
      _ = try probe.decode(Self.self)
    } catch {
      preconditionFailure("\(Self.self) has a property with no schema: \(error)")
    }
    return .object(name: schemaName, probe.properties)
  }

  package var json: JSON {
    let encoder = RecordEncoder()
    do {
      try encode(to: encoder)
    } catch {
      preconditionFailure("\(Self.self) has a property with no JSON: \(error)")
    }
    return .object(encoder.fields)
  }

  package init(json: JSON) throws { self = try JSONSource(object: json).decode() }
}

/// A property whose own fields stand among its record's. Nil adds none.
@propertyWrapper
package struct Inline<Value: JSONCodable>: CustomJSON {
  package var wrappedValue: Value

  package init(wrappedValue: Value) { self.wrappedValue = wrappedValue }
  package init(json: JSON) throws {
    let schema: Schema = Value.schema
    let isAbsent: Bool =
      schema != schema.withoutNull && !schema.properties.contains { json[$0.name] != .null }
    wrappedValue = try Value(json: isAbsent ? .null : json)
  }

  package static var schema: Schema { Value.schema }
  package static var placement: FieldPlacement { .inline }
  package var json: JSON { wrappedValue.json }
}

/// A property that is left out when it is nil, where any other is written as null.
@propertyWrapper
package struct Omitted<Value: JSONCodable>: CustomJSON {
  package var wrappedValue: Value?

  package init(wrappedValue: Value?) { self.wrappedValue = wrappedValue }
  package init(json: JSON) throws { wrappedValue = try Value?(json: json) }

  package static var schema: Schema { Value?.schema }
  package static var placement: FieldPlacement { .unlessNull }
  package var json: JSON { wrappedValue.json }
}

private struct JSONSource: RecordSource {
  let object: JSON

  func isNull(_ name: String) -> Bool { object[name] == .null }

  func value<Value: Decodable>(_ type: Value.Type, named name: String) throws -> Value {
    try locating(name) { try Value.reading { $0.placement == .inline ? object : object[name] } }
  }
}

/// Learns a record's fields by answering each question of its decoder with an example.
private final class SchemaProbe: RecordSource {
  private(set) var properties: [Schema.Property] = []
  /// The decoder asks whether a field is null only if it may be.
  private var nullable: Set<String> = []

  func isNull(_ name: String) -> Bool {
    nullable.insert(name)
    return false
  }

  func value<Value: Decodable>(_ type: Value.Type, named name: String) throws -> Value {
    try Value.reading { type in
      let schema: Schema = type.schema
      switch type.placement {
      case .inline: properties += schema.properties
      case .unlessNull: properties.append(.init(name, schema.withoutNull, isRequired: false))
      case .always:
        properties.append(.init(name, nullable.contains(name) ? .nullable(schema) : schema))
      }
      return schema.example
    }
  }
}
