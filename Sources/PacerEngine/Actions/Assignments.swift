import PacerSystem

/// The value of `Environment=`: `A=1 B="two words"`, as in a systemd unit. If some word has no `=`,
/// the whole line is one assignment.
struct Assignments: Parsable {
  private(set) var values: [String: String] = [:]

  init(parsing text: String) throws {
    let words: [String] = Self.words(in: text)
    for word in words.allSatisfy({ Self.assignment($0) != nil }) ? words : [text] {
      // The text is not quoted in the error, since it may hold a secret.
      guard let (name, value) = Self.assignment(word) else {
        throw Failure.input("expected NAME=value", remedy: "Use letters, digits and _ in NAME.")
      }
      values[name] = value
    }
  }

  private static func assignment(_ word: String) -> (name: String, value: String)? {
    word.cut(at: "=").flatMap { isName($0) ? ($0, $1) : nil }
  }

  static func isName(_ text: String) -> Bool {
    !text.isEmpty && text.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_") }
  }

  private static func words(in text: String) -> [String] {
    var words: [String] = [""]
    var openQuote: Character?
    for character in text {
      if character == openQuote {
        openQuote = nil
      } else if openQuote == nil && "\"'".contains(character) {
        openQuote = character
      } else if openQuote == nil && character.isWhitespace {
        words.append("")
      } else {
        words[words.count - 1].append(character)
      }
    }
    return openQuote == nil ? words.filter { !$0.isEmpty } : [text]
  }
}
