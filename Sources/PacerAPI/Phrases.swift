import PacerDelivery
import PacerSystem

/// The API's words for members: each `[key]` of `Files/phrases` with its `en`, `ar` and `tr`.
/// A problem's title is the phrase named by its code.
struct Phrases: Sendable {
  private var templates: [String: [Language: Phrase]] = [:]
  private let log: Log

  init(log: Log) throws {
    self.log = log
    for (path, text) in EmbeddedFiles.all where path.hasPrefix("phrases/") {
      for entry in try INIFile(text: text, path: path).entries {
        try locating(entry.place) {
          templates[entry.section, default: [:]][try Language(parsing: entry.key)] =
            try Phrase(parsing: entry.value)
        }
      }
    }
  }

  /// Nil if there is no such phrase, or `values` lacks something that it needs.
  func text(_ key: String, in language: Language, _ values: JSON = [:]) -> String? {
    do {
      return try templates[key]?[language]?.filled(with: values, in: language)
    } catch {
      log.warn("a phrase cannot be filled in", ["phrase": key, "error": "\(error)"])
      return nil
    }
  }
}

extension Language {
  /// The first of ours among those of an `Accept-Language` header, by weight.
  init?(accepting header: String?) {
    let wishes: [(tag: String, weight: Double)] = (header ?? "").split(separator: ",").map { wish in
      let (tag, rest): (String, String) = wish.cut(at: ";") ?? (String(wish), "")
      return (tag.trimmed.lowercased(), rest.cut(at: "=").flatMap { Double($0.after.trimmed) } ?? 1)
    }
    let known: [Language] = wishes.filter { $0.weight > 0 }.sorted { $0.weight > $1.weight }
      .compactMap { Language(rawValue: String($0.tag.prefix { $0 != "-" })) }
    guard let best = known.first else { return nil }
    self = best
  }
}
