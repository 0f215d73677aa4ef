import PacerDelivery
import PacerMembers
import PacerSystem

/// What one language still shows in English.
struct Untranslated: Record {
  let language: Language
  /// By kind.
  let messages: [String]
  let phrases: [String]
  let terms: [String]

  private static let namesShown: Int = 8

  /// For each language that lacks something.
  static func all(in app: Fitness) throws -> [Untranslated] {
    let terms: [String] = try app.features.all.flatMap { try $0.terms(app.settings) }
    return try app.languages.all.filter { !$0.isEnglish }.map { language in
      let gaps: (phrases: [String], terms: [String]) = try app.languages.gaps(
        in: language, terms: terms)
      return Untranslated(
        language: language, messages: try app.texts.untranslated(into: language),
        phrases: gaps.phrases, terms: gaps.terms)
    }.filter { !($0.messages + $0.phrases + $0.terms).isEmpty }
  }

  var text: String {
    let groups: [(String, [String])] = [
      ("message", messages), ("phrase", phrases), ("term", terms),
    ]
    let lines: [String] = groups.filter { !$1.isEmpty }.map { noun, names in
      let more: String = names.count > Self.namesShown ? "; and more, which --json lists" : ""
      return "  \(names.count.counting(noun)): "
        + names.prefix(Self.namesShown).joined(separator: "; ").printable + more + "\n"
    }
    return "Not yet in \(language), and so shown in English:\n" + lines.joined() + "\n"
  }
}
