import PacerStore
import PacerSystem

/// A choice that people put in many ways.
package protocol Answer: Choice, Storable {
  var synonyms: [String] { get }
}

extension Answer {
  package init(parsing text: String) throws {
    guard let match = Self(rawValue: text) ?? Self.meaning(of: text) else {
      throw Failure.unknown(Self.noun, text, among: Self.allCases.map(\.rawValue))
    }
    self = match
  }

  private static func meaning(of text: String) -> Self? {
    let typed: String = text.folded
    return allCases.first { $0.rawValue.folded == typed }
      ?? allCases.first { $0.synonyms.contains { $0.folded == typed } }
  }
}

package enum Gender: String, Answer {
  case female, male, unspecified

  package static let noun: String = "gender"

  package var synonyms: [String] {
    switch self {
    case .female: ["f", "woman", "أنثى", "انثى", "kadın", "kadin", "k"]
    case .male: ["m", "man", "ذكر", "erkek", "e"]
    case .unspecified: ["x", "other", "non-binary", "prefer not to say", "none", "unknown"]
    }
  }
}

package enum Goal: String, Answer {
  case loseWeight = "lose_weight"
  case buildMuscle = "build_muscle"
  case stayFit = "stay_fit"

  package static let noun: String = "goal"

  package var synonyms: [String] {
    switch self {
    case .loseWeight:
      ["weight loss", "fat loss", "lose fat", "burn fat", "cut", "إنقاص الوزن", "kilo verme"]
    case .buildMuscle:
      [
        "muscle", "muscle gain", "gain muscle", "muscle building", "hypertrophy", "strength",
        "bulk", "بناء العضلات", "kas yapma",
      ]
    case .stayFit:
      [
        "fitness", "general fitness", "get fit", "keep fit", "maintain", "maintenance",
        "maintain weight", "health", "endurance", "لياقة", "formda kalma",
      ]
    }
  }
}

package enum Location: String, Answer {
  case home, gym

  package static let noun: String = "workout location"

  package var synonyms: [String] {
    switch self {
    case .home: ["at home", "المنزل", "البيت", "ev", "evde"]
    case .gym: ["at the gym", "studio", "النادي", "الجيم", "salon", "spor salonu"]
    }
  }
}

package enum Experience: String, Answer {
  case beginner, intermediate, advanced

  package static let noun: String = "experience"

  package var synonyms: [String] {
    switch self {
    case .beginner: ["none", "new", "novice", "مبتدئ", "başlangıç"]
    case .intermediate: ["medium", "some", "متوسط", "orta"]
    case .advanced: ["expert", "experienced", "متقدم", "ileri"]
    }
  }
}

/// How much a member moves outside their workouts.
package enum ActivityLevel: String, Answer {
  case sedentary, light, moderate, active
  case veryActive = "very_active"

  package static let noun: String = "activity level"

  package var synonyms: [String] {
    switch self {
    case .sedentary: ["none", "inactive"]
    case .light: ["low", "lightly active"]
    case .moderate: ["medium", "moderately active"]
    case .active: ["high"]
    case .veryActive: ["very high", "extra active", "extremely active"]
    }
  }
}

package enum Injury: String, Answer {
  case shoulder, knee
  case lowerBack = "lower_back"
  case ankle, neck, elbow, wrist

  package static let noun: String = "injury"

  package var synonyms: [String] {
    switch self {
    case .shoulder: ["shoulders", "الكتف", "omuz"]
    case .knee: ["knees", "الركبة", "diz"]
    case .lowerBack: ["back", "low back", "lumbar", "الظهر", "bel"]
    case .ankle: ["ankles", "الكاحل"]
    case .neck: ["الرقبة", "boyun"]
    case .elbow: ["elbows", "الكوع", "dirsek"]
    case .wrist: ["wrists", "المعصم"]
    }
  }

  /// Reads `Left knee; lower back`, `neck and wrist` or `none`.
  static func list(parsing text: String) throws -> Set<Injury> {
    if wordsForNone.contains(text.folded) { return [] }
    let phrases: [String] = text.lowercased().split { ",;/|+&،\n".contains($0) }
      .flatMap { $0.split(whereSeparator: \.isWhitespace).split(separator: "and") }
      .map { $0.filter { !fillers.contains($0.folded) }.joined(separator: " ") }
      .filter { !$0.isEmpty }
    guard !phrases.isEmpty else { return [try Injury(parsing: text)] }
    return Set(try phrases.map(Injury.init(parsing:)))
  }

  private static let wordsForNone: Set<String> = [
    "", "none", "no", "na", "nil", "noinjury", "noinjuries", "لا", "لايوجد", "yok",
  ]
  private static let fillers: Set<String> = ["left", "right", "both", "injury", "pain"]
}
