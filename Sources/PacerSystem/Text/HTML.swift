/// Markup written as a literal. Every string put into it is escaped, so it stays text both between
/// tags and in a quoted attribute. Other `HTML` goes in as it is.
package struct HTML: ExpressibleByStringInterpolation, Sendable, Equatable {
  package struct StringInterpolation: StringInterpolationProtocol {
    fileprivate var text: String = ""

    package init(literalCapacity: Int, interpolationCount: Int) {
      text.reserveCapacity(literalCapacity)
    }

    package mutating func appendLiteral(_ literal: String) { text += literal }

    package mutating func appendInterpolation(_ value: String) {
      // Scalars, since a combining mark would hide the `<` before it in one `Character`.
      for scalar in value.unicodeScalars {
        switch scalar {
        case "&": text += "&amp;"
        case "<": text += "&lt;"
        case ">": text += "&gt;"
        case "\"": text += "&quot;"
        case "'": text += "&#39;"
        default: text.unicodeScalars.append(scalar)
        }
      }
    }

    package mutating func appendInterpolation(_ value: Int) { text += String(value) }
    package mutating func appendInterpolation(_ markup: HTML) { text += markup.text }

    package mutating func appendInterpolation(_ parts: [HTML]) {
      for part in parts { text += part.text }
    }
  }

  package let text: String

  package init(stringLiteral markup: String) { text = markup }
  package init(stringInterpolation: StringInterpolation) { text = stringInterpolation.text }
}
