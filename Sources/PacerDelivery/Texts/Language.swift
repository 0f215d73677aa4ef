import PacerStore
import PacerSystem

package enum Language: String, Choice, Storable {
  case en, ar, tr

  package static let noun: String = "language"

  /// A code, a locale such as `ar-EG` or `tr_TR.UTF-8`, or the language's name.
  package init(parsing text: String) throws {
    let name: String = text.withoutInvisibleMarks.trimmed.prefix(while: \.isLetter).lowercased()
    guard
      let match = Self(rawValue: name) ?? Self.allCases.first(where: { $0.names.contains(name) })
    else { throw Failure.unknown(Self.noun, text, among: Self.allCases.map(\.rawValue)) }
    self = match
  }

  private var names: [String] {
    switch self {
    case .en: ["english", "eng", "الإنجليزية", "ingilizce", "İngilizce".lowercased()]
    case .ar: ["arabic", "ara", "العربية", "عربي", "عربى", "عربية", "arapça"]
    case .tr: ["turkish", "tur", "türkçe", "turkce", "التركية"]
    }
  }
}
