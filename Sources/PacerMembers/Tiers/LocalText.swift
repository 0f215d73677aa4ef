import PacerDelivery
import PacerSystem

/// A few words that an admin gives in one or more languages, such as a tier's name.
package struct LocalText: CustomJSON, Equatable {
  private var texts: [String: String] = [:]

  private static let longest: Int = 100
  private static let mostLanguages: Int = 100

  package init(_ english: String? = nil) { texts[Language.en.rawValue] = english }
  package init(json: JSON) throws { texts = try [String: String](json: json) }

  package static var schema: Schema { [String: String].schema }
  package var json: JSON { texts.json }

  var all: [String] { Array(texts.values) }

  /// In English, if the language has none.
  package subscript(language: Language) -> String? {
    language.fallbacks.lazy.compactMap { texts[$0.rawValue] }.first
  }

  /// Empty text takes that language's away.
  mutating func set(_ text: String, in language: Language) throws {
    let text: String = text.trimmed
    guard text.unicodeScalars.count <= Self.longest, text == text.printable else {
      throw Failure.input(
        "\(text.quoted) cannot be shown",
        remedy: "Use one line of up to \(Self.longest) characters.")
    }
    texts[language.rawValue] = text.nonEmpty
    _ = try locating("languages") { try texts.count.within(0...Self.mostLanguages) }
  }

  /// Applies `name`, `name.ar`, or `names` with an object. False if `change` is about another.
  mutating func apply(_ change: JSON.Field, called noun: String, among languages: Languages) throws
    -> Bool
  {
    let (key, suffix): (String, String) = change.name.cut(at: ".") ?? (change.name, "en")
    let given: [JSON.Field]
    switch (key.folded, change.value) {
    case (noun + "s", .object(let fields)): given = fields
    case (noun, .object), (noun, .array): throw Failure.input("this takes text")
    case (noun, let text): given = [JSON.Field(suffix, text)]
    default: return false
    }
    for field in given {
      try set(field.value.plainText, in: languages.named(Language(parsing: field.name)))
    }
    return true
  }
}

extension String {
  /// `family_plus` as `Family Plus`.
  var asTitle: String {
    split(separator: "_").map { $0.prefix(1).uppercased() + $0.dropFirst() }.joined(separator: " ")
  }
}
