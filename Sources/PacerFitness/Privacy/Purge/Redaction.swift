import PacerSystem

/// Takes whole words out of text, so that removing ali@example.com leaves khali@example.com.
struct Redaction {
  let words: [String]

  func applied(to text: String) -> String {
    words.reduce(text) { text, word in
      var result: String = ""
      var start: String.Index = text.startIndex
      for range in text.ranges(of: word) {
        let before: Character? = text[..<range.lowerBound].last
        let after: Character? = text[range.upperBound...].first
        guard !Self.continuesWord(before), !Self.continuesWord(after) else { continue }
        result += text[start..<range.lowerBound] + "[removed]"
        start = range.upperBound
      }
      return result + text[start...]
    }
  }

  /// Applies to every text value. A field that `isDropped` becomes null.
  func applied(to json: JSON, isDropped: (_ name: String, _ value: String) -> Bool) -> JSON {
    switch json {
    case .string(let text): .string(applied(to: text))
    case .array(let items): .array(items.map { applied(to: $0, isDropped: isDropped) })
    case .object(let fields):
      .object(
        fields.map { field in
          let drops: Bool = field.value.string.map { isDropped(field.name, $0) } ?? false
          return JSON.Field(
            field.name, drops ? JSON.null : applied(to: field.value, isDropped: isDropped))
        })
    default: json
    }
  }

  private static func continuesWord(_ character: Character?) -> Bool {
    character.map { $0.isLetter || $0.isNumber } ?? false
  }
}
