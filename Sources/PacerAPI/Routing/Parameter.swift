import PacerSystem
import PacerTime

/// A field of a request's body or query. `null` counts as leaving it out.
struct Parameter: Sendable {

  let name: String
  let schema: Schema
  let help: String
  private(set) var isRequired: Bool = false
  private(set) var range: ClosedRange<Int>?

  static let longestText: Int = 10_000

  init(_ name: String, _ schema: Schema, _ help: String) {
    self.name = name
    self.schema = schema
    self.help = help
  }

  static func text(_ name: String, _ help: String) -> Parameter { Parameter(name, .string(), help) }

  static func time(_ name: String, _ help: String) -> Parameter {
    Parameter(name, Instant.schema, help)
  }

  static func choice<Value: Choice>(_ name: String, _ type: Value.Type, _ help: String) -> Parameter
  {
    Parameter(name, Value.schema, help)
  }

  static func integer(_ name: String, in range: ClosedRange<Int>, _ help: String) -> Parameter {
    var parameter = Parameter(name, .integer, help)
    parameter.range = range
    return parameter
  }

  var required: Parameter {
    var parameter: Parameter = self
    parameter.isRequired = true
    return parameter
  }

  /// Text from a query or a form, as the type that it stands for.
  func value(from text: String) throws -> JSON {
    try locating(name) {
      switch schema {
      case .integer: try Int(parsing: text).json
      case .boolean: try Bool(parsing: text).json
      default: text.json
      }
    }
  }

  /// Errors never quote the value, which may be a password.
  func check(_ value: JSON) throws {
    switch (schema, value) {
    case (_, .null):
      if isRequired { throw Failure.input("\(name) is missing", remedy: help + ".") }
    case (.string, .string(let text)), (.choice, .string(let text)):
      guard text.utf8.count <= Self.longestText else {
        throw Failure.input("\(name) is longer than \(Self.longestText.counting("byte"))")
      }
    case (.integer, .integer(let number)):
      if let range { _ = try locating(name) { try Int(number).within(range) } }
    case (.number, .integer), (.number, .number), (.boolean, .bool), (.object, .object),
      (.array, .array):
      break
    default: throw Failure.input("\(name) must be a JSON \(schema.typeName)")
    }
  }

}

extension [Parameter] {
  func check(_ object: JSON, allowingOthers: Bool) throws {
    for field in object.fields where !allowingOthers && !contains(where: { $0.name == field.name })
    {
      throw Failure.unknown("field", field.name, among: map(\.name))
    }
    for parameter in self { try parameter.check(object[parameter.name]) }
  }

  func object(from fields: [(name: String, value: String)]) throws -> JSON {
    guard fields.count <= 100 else { throw Failure.input("there are more than 100 fields") }
    return try fields.reduce(into: [:]) { object, field in
      object[field.name] =
        try first { $0.name == field.name }?.value(from: field.value) ?? field.value.json
    }
  }
}
