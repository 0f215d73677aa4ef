import PacerStore
import PacerSystem

/// A language's code, such as `ar` or `pt-BR`. It is read as it was typed, and `Languages` finds
/// the one that is meant.
package struct Language: Name, Parsable {
  package let rawValue: String

  package static let en: Language = "en"

  package init(rawValue: String) { self.rawValue = rawValue }
  package init(parsing text: String) { rawValue = text.withoutInvisibleMarks.trimmed }

  /// Whose texts it gets, the best first.
  package var fallbacks: [Language] {
    let wider: [Language] = rawValue.cut(at: "-").map { [Language(rawValue: $0.before)] } ?? []
    return [self] + wider + (isEnglish ? [] : [.en])
  }

  package var isEnglish: Bool { self == .en || rawValue.hasPrefix("en-") }
}
