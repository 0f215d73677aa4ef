import PacerSystem

/// The operands and options given to a command.
struct Arguments {
  var operands: [String] = []
  /// By option name. A switch has an empty value.
  var values: [String: [String]] = [:]

  func has(_ option: Option) -> Bool { values[option.name] != nil }

  func value<Value: Parsable>(_ option: Option) throws -> Value? {
    try (all(option) as [Value]).first
  }

  func all<Value: Parsable>(_ option: Option) throws -> [Value] {
    try locating(option.flag) { try values[option.name, default: []].map(Value.init(parsing:)) }
  }

  func value<Value: Parsable & Comparable>(_ option: Option, in range: ClosedRange<Value>) throws
    -> Value?
  {
    let given: Value? = try value(option)
    return try locating(option.flag) { try given?.within(range) }
  }

  func required<Value: Parsable>(_ option: Option) throws -> Value {
    guard let given: Value = try value(option) else {
      throw Failure.input("\(option.flag) is missing", remedy: "Add \(option.synopsis).")
    }
    return given
  }
}
