import PacerSystem

/// One type of event, such as `quota.reset`; a family, such as `quota.*`; or `*` for all.
package struct EventPattern: Parsable, Sendable {
  package let text: String

  package init(parsing written: String) throws {
    text = written.trimmed.lowercased()
    let words: [Substring] = text.split(separator: ".", omittingEmptySubsequences: false)
    let names: ArraySlice<Substring> = words.dropLast(words.last == "*" ? 1 : 0)
    let areNamesPlain: Bool = names.allSatisfy { name in
      !name.isEmpty && name.allSatisfy { $0.isLetter || $0.isNumber || "_-".contains($0) }
    }
    guard text == "*" || words.count > 1, areNamesPlain else {
      throw Failure.input(
        "\(written.quoted) is not a type of event",
        remedy: "Write it like quota.reset, quota.* or *.")
    }
  }

  var isFamily: Bool { text.last == "*" }

  package func matches(_ type: EventType) -> Bool {
    isFamily ? type.rawValue.utf8.starts(with: text.utf8.dropLast()) : type.rawValue == text
  }
}
