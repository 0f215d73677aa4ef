/// A statement with its values. Interpolation binds, so text can never become SQL:
/// `"SELECT name FROM pacer_members WHERE id = \(id)"` has one parameter.
package struct SQL: Sendable, ExpressibleByStringInterpolation {
  package private(set) var text: String
  package private(set) var values: [SQLValue] = []

  package init(stringLiteral text: String) { self.text = text }

  package init(stringInterpolation: StringInterpolation) { self = stringInterpolation.sql }

  /// For text that the program or an admin wrote, never for a member's.
  package init(trusted text: String) { self.text = text }

  /// The name of a table, a column or the like, quoted.
  package init(name: String) {
    // Replacing is slow, and hardly any name needs it.
    let isPlain: Bool = !name.utf8.contains(UInt8(ascii: "\""))
    text = "\"\(isPlain ? name : name.replacing("\"", with: "\"\""))\""
  }

  /// A string, for where SQL takes no parameter, as in a trigger.
  package init(literal: String) { text = "'\(literal.replacing("'", with: "''"))'" }

  /// A long statement that is built once, with values for its `?1`, `?2` and so on.
  package func binding(_ values: SQLValue...) -> SQL {
    var bound: SQL = self
    bound.values = values
    return bound
  }

  package struct StringInterpolation: StringInterpolationProtocol {
    fileprivate var sql: SQL = ""

    package init(literalCapacity: Int, interpolationCount: Int) {
      sql.text.reserveCapacity(literalCapacity + interpolationCount)
      sql.values.reserveCapacity(interpolationCount)
    }

    package mutating func appendLiteral(_ text: String) { sql.text += text }

    package mutating func appendInterpolation(_ value: some Storable) {
      sql.text += "?"
      sql.values.append(value.sqlValue)
    }

    /// Nil binds NULL.
    package mutating func appendInterpolation(_ value: (some Storable)?) {
      appendInterpolation(value.sqlValue)
    }

    package mutating func appendInterpolation(_ fragment: SQL) {
      sql.text += fragment.text
      sql.values += fragment.values
    }

    /// `column = value`, or always true when there is no value to filter by.
    package mutating func appendInterpolation(_ column: SQL, ifGiven value: (some Storable)?) {
      appendInterpolation(value.map { "\(column) = \($0)" as SQL } ?? "1")
    }

    /// A table of these keys, in its column `value`. Unlike a list, it leaves the statement the
    /// same however many there are.
    package mutating func appendInterpolation<Entity>(table keys: [Key<Entity>]) {
      let list: String = keys.map { String($0.rawValue) }.joined(separator: ",")
      appendInterpolation("json_each(\("[\(list)]" as String))" as SQL)
    }

    /// A bracketed list, for `IN`.
    package mutating func appendInterpolation(list values: [some Storable]) {
      appendInterpolation("(\(values.map { "\($0)" as SQL }.joined(by: ", ")))" as SQL)
    }
  }
}

extension [SQL] {
  package func joined(by separator: SQL) -> SQL {
    var builder: SQL.StringInterpolation = .init(literalCapacity: 0, interpolationCount: count)
    for (index, fragment) in enumerated() {
      if index > 0 { builder.appendInterpolation(separator) }
      builder.appendInterpolation(fragment)
    }
    return SQL(stringInterpolation: builder)
  }
}
