/// The shape of a JSON value.
package indirect enum Schema: Sendable, Equatable {
  case any, boolean, integer, number
  case string(format: String? = nil, example: String = "")
  case choice([String])
  case array(Schema)
  case nullable(Schema)
  /// `others` is the shape of the fields that are not listed, if there may be any.
  case object(name: String?, [Property], others: Schema? = nil)

  package struct Property: Sendable, Equatable {
    package let name: String
    package let schema: Schema
    package var isRequired: Bool

    package init(_ name: String, _ schema: Schema, isRequired: Bool = true) {
      self.name = name
      self.schema = schema
      self.isRequired = isRequired
    }
  }

  package var name: String? { if case .object(let name, _, _) = self { name } else { nil } }

  /// An object's fields. If the object may be null, any of them may be absent.
  package var properties: [Property] {
    switch self {
    case .object(_, let properties, _): properties
    case .nullable(let object):
      object.properties.map { Property($0.name, $0.schema, isRequired: false) }
    default: []
    }
  }

  /// What JSON Schema calls its type.
  package var typeName: String {
    switch self {
    case .any: "value"
    case .boolean: "boolean"
    case .integer: "integer"
    case .number: "number"
    case .string, .choice: "string"
    case .array: "array"
    case .nullable(let schema): schema.typeName
    case .object: "object"
    }
  }

  package var withoutNull: Schema { if case .nullable(let schema) = self { schema } else { self } }

  /// A value of this shape.
  var example: JSON {
    switch self {
    case .any, .nullable: .null
    case .boolean: .bool(false)
    case .integer, .number: .integer(0)
    case .string(_, let example): .string(example)
    case .choice(let words): words.first.json
    case .array: .array([])
    case .object(_, let properties, _):
      .object(properties.map { JSON.Field($0.name, $0.schema.example) })
    }
  }
}
