/// A value that people type: in a flag, a configuration file, a CSV cell or a request.
package protocol Parsable {
  /// Throws a `Failure` that quotes the text and shows what is accepted.
  init(parsing text: String) throws
}

/// One of a fixed set of words, matched without regard to case, spaces, `-` or `_`.
package protocol Choice: Parsable, CaseIterable, Sendable, RawRepresentable<String>, JSONCodable {
  /// What an error message calls the set, such as `tier`.
  static var noun: String { get }
}

extension Choice {
  package init(parsing text: String) throws {
    guard
      let match = Self(rawValue: text)
        ?? Self.allCases.first(where: { $0.rawValue.folded == text.folded })
    else { throw Failure.unknown(Self.noun, text, among: Self.allCases.map(\.rawValue)) }
    self = match
  }

  package init(json: JSON) throws { try self.init(parsing: String(json: json)) }

  package static var schema: Schema { .choice(allCases.map(\.rawValue)) }
  package var json: JSON { .string(rawValue) }
}

extension String: Parsable {
  package init(parsing text: String) { self = text }
}

extension Int: Parsable {
  package init(parsing text: String) throws {
    guard let number = Int(text.trimmed) else {
      throw Failure.input("\(text.quoted) is not a whole number", remedy: "Use digits only.")
    }
    self = number
  }
}

extension Bool: Parsable {
  package init(parsing text: String) throws {
    switch text.trimmed.lowercased() {
    case "yes", "true", "on", "1": self = true
    case "no", "false", "off", "0": self = false
    default: throw Failure.input("\(text.quoted) is neither yes nor no", remedy: "Use yes or no.")
    }
  }
}

extension Comparable {
  /// The value itself, or a `Failure` that states the range.
  package func within(_ range: ClosedRange<Self>) throws -> Self {
    guard range.contains(self) else {
      throw Failure.input(
        "\(self) is out of range", remedy: "Use \(range.lowerBound) to \(range.upperBound).")
    }
    return self
  }

  @inlinable package func clamped(to range: ClosedRange<Self>) -> Self {
    min(max(self, range.lowerBound), range.upperBound)
  }
}
