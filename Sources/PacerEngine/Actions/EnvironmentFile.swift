import PacerSystem

/// `EnvironmentFile=`: lines of `NAME=value`, quoted as systemd and the shell both read them.
/// Nothing in a value is expanded. Errors quote no line, since one may hold a secret.
package struct EnvironmentFile: Parsable, Sendable {
  private let path: String
  /// Written with a `-` in front.
  private let isOptional: Bool

  package init(parsing text: String) {
    isOptional = text.hasPrefix("-")
    path = String(text.dropFirst(isOptional ? 1 : 0))
  }

  func read() throws -> [String: String] {
    try locating("EnvironmentFile") {
      isOptional && !Files.exists(path) && !Files.isOutOfReach(path)
        ? [:] : try Self.variables(in: Files.readText(path), path: path)
    }
  }

  package static func variables(in text: String, path: String) throws -> [String: String] {
    var variables: [String: String] = [:]
    var rest: ArraySlice<Unicode.Scalar> = Array(text.unicodeScalars)[...]
    while case let start = rest.drop(while: \.properties.isWhitespace), let first = start.first {
      guard first != "#", first != ";" else {
        rest = start.drop { $0 != "\n" }
        continue
      }
      let written: ArraySlice<Unicode.Scalar> = start.prefix { $0 != "=" && $0 != "\n" }
      let name: String = String(String.UnicodeScalarView(written)).trimmingPrefix("export ").trimmed
      rest = start[written.endIndex...]
      guard rest.popFirst() == "=", Assignments.isName(name), let value = value(from: &rest) else {
        let line: Int = text.unicodeScalars.prefix(start.startIndex).count { $0 == "\n" } + 1
        throw Failure.input(
          "\(path):\(line): expected NAME=value",
          remedy: "Use letters, digits and _ in NAME, and close every quote.")
      }
      variables[name] = value
    }
    return variables
  }

  /// Up to the end of its line. Nil if a quote is left open. Once a value has begun without
  /// quotes, any later quote is part of it.
  private static func value(from rest: inout ArraySlice<Unicode.Scalar>) -> String? {
    var (value, spaces): (String.UnicodeScalarView, [Unicode.Scalar]) = (.init(), [])
    var (quote, isBare): (Unicode.Scalar?, Bool) = (nil, false)
    while let scalar = rest.popFirst(), scalar != "\n" || quote != nil {
      if scalar == quote {
        quote = nil
      } else if quote == nil && !isBare && (scalar == "'" || scalar == "\"") {
        quote = scalar
      } else if quote == nil && scalar.properties.isWhitespace {
        if isBare { spaces.append(scalar) }
      } else {
        value += spaces
        (spaces, isBare) = ([], quote == nil)
        guard scalar == "\\", quote != "'" else {
          value.append(scalar)
          continue
        }
        guard let escaped = rest.popFirst(), escaped != "\n" else { continue }
        if quote != nil && !"\"\\`$".unicodeScalars.contains(escaped) { value.append(scalar) }
        value.append(escaped)
      }
    }
    return quote == nil ? String(value) : nil
  }
}
