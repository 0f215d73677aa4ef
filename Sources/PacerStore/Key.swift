import PacerSystem

/// A row's integer key. `Entity` keeps the keys of different tables from being mixed up.
package struct Key<Entity>: RawRepresentable, Hashable, Comparable, Sendable, Storable {
  package let rawValue: Int64

  package init(rawValue: Int64) { self.rawValue = rawValue }

  package static func < (left: Key, right: Key) -> Bool { left.rawValue < right.rawValue }
}

extension Key: Parsable, JSONCodable, CustomStringConvertible {
  package init(parsing text: String) throws { self.init(rawValue: Int64(try Int(parsing: text))) }
  package init(json: JSON) throws { self.init(rawValue: try Int64(json: json)) }

  package static var schema: Schema { .integer }
  package var json: JSON { .integer(rawValue) }
  package var description: String { String(rawValue) }
}

/// A name with a type of its own, such as a job's or an event's.
package protocol Name: RawRepresentable<String>, Hashable, Comparable, Sendable, Storable,
  JSONCodable, CustomStringConvertible, ExpressibleByStringLiteral
{
  init(rawValue: String)
}

extension Name {
  package init(stringLiteral text: String) { self.init(rawValue: text) }
  package init(json: JSON) throws { self.init(rawValue: try String(json: json)) }

  package static var schema: Schema { .string() }
  package var json: JSON { .string(rawValue) }
  package var description: String { rawValue }
  package static func < (left: Self, right: Self) -> Bool { left.rawValue < right.rawValue }
}
