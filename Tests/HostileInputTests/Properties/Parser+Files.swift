import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

@testable import PacerDelivery
@testable import PacerFitness

extension Parser {
  static let ini = Parser(
    "ini",
    samples: [
      "[Email]\nURL=smtp://localhost:587 # ours\nFrom=\"Coach <a@example.com>\"\nRate=5/s\n",
      "[Job]\nCommand=echo \\\n  'a;b'\n\n[Members] ; all\nTimeZone = Asia/Riyadh\n",
      "[Notices]\nQuietHours=22:00-08:00\n[Accounts]\nLinkBase=https://example.com:8443/a\n",
    ], words: ["[", "]", "=", "\\", "\\\n", "#", ";", "\"", "“", "@", ":", "/"]
  ) { text in
    func content(_ text: String) throws -> [[String]] {
      try INIFile(text: text, path: "a").entries.map { [$0.section, $0.key, $0.value, $0.place] }
    }
    let entries: [INIEntry] = try INIFile(text: text, path: "a").entries
    try require("line ends do not matter", content(withWindowsLineEnds(text)) == content(text))
    // A file that is named for a secret would be opened.
    let settings = Settings(
      entries.filter { !$0.key.folded.hasSuffix("file") })
    _ = try unlessRefused { try FitnessSettings(settings, for: .fitness) }
    _ = try unlessRefused { try DeliverySettings(settings) }
    _ = try unlessRefused { try settings.refuseUnread() }
  }

  static let template = Parser(
    "template",
    samples: [
      "Hi {name}, see {link} or {page:link} by {at:datetime}. \\{ \\}",
      "{n, plural, =0 {none} one {# day} other {{k, select, a {#} other {{at:date}}}}}",
    ], words: ["{", "}", "{n}", "#", "\\", ",", ":", "=", "other {x}", "few", "select", "time"]
  ) { text in
    let escaped: String = text.unicodeScalars.map {
      #"{}#[\"#.unicodeScalars.contains($0) ? "\\\($0)" : "\($0)"
    }.joined()
    try require(
      "escaped text stays as it is",
      TemplateParser.parse([(escaped, 1)], path: "a")
        .filled(in: Template.Context(values: [:], pack: languages.pack(of: .en), zone: .utc))
        == text)
    try fill(TemplateParser.parse([(text, 1)], path: "a"))
  }

  static let message = Parser(
    "message",
    samples: [
      "# Values: n.\n[en]\nSubject: Hi {name}\nShort: {n}\nButton: Go\n\nOne\n\n{link}\n",
      "[ar]\nSubject: مرحبا\n\n{n, plural, two {يومان} other {#}}\n[en]\nSubject: A\n\n{at:time}\n",
    ], words: ["[en]\n", "[tr]\n", "Subject:", "Short:", "\n\n", "{", "}", "#", "\\", "\u{200F}"]
  ) { text in
    func content(_ text: String) throws -> [[String]] {
      try MessageFile(text: text, path: "a", among: languages).translations.map {
        [$0.place] + $0.placeholders.sorted()
      }
    }
    let file = try MessageFile(text: text, path: "a", among: languages)
    try require("line ends do not matter", content(withWindowsLineEnds(text)) == content(text))
    try require("there is English", file[.en].language == .en)
    try file.translations.flatMap(\.templates).forEach(fill)
  }

  private static let languages: Languages = .init()

  static let language = Parser(
    "language",
    samples: [
      "[Language]\nNames=Polish\nDirection=ltr\nDigits=٠١٢٣٤٥٦٧٨٩\nDate={day}.{month_number}\n",
      "[Plural]\nfew=i % 10 = 2..4 and n != 12,13 or v = 1\n[Phrases]\na={n}\n[Terms]\nA, b=c\n",
    ], words: ["[Plural]\n", "Time=", "Zone=", "{city}", "{hour:time}", "%", "..", " or ", "!="]
  ) { text in
    let languages = Languages(own: [("xx.language", text)])
    if let fault = languages.faults.first { throw fault }
    let pack: LanguagePack = try languages.pack(of: "xx")
    for count in [Int.min, 0, Int.max] { _ = pack.pluralForm(of: count) }
    _ = try pack.words(for: .latest, in: Zone(parsing: "Asia/Kathmandu"), as: .datetime)
    try require(
      "line ends do not matter",
      Languages(own: [("xx.language", withWindowsLineEnds(text))]).pack(of: "xx").terms
        == pack.terms)
  }

  private static let exerciseList: String = """
    # id | name | muscle group | equipment | injuries
    squat | Squat | quads | bodyweight | knee, ankle
    row | Row | back | dumbbell
    plank | Plank | core | bodyweight | none | timed # held
    """

  static let exercises = Parser(
    "exercises", samples: [exerciseList], words: ["|", ",", " # ", "timed", "cardio", "İ", "row"]
  ) { text in
    let catalogue = try Catalogue([PlanFile(path: "a.exercises", text: text)])
    for exercise in catalogue.exercises {
      try require("\(exercise.id.quoted) is found", catalogue.find(exercise.id) == exercise)
      try require(
        "it has a substitute",
        catalogue.substitute(for: exercise) { _ in true }?.muscle == exercise.muscle)
    }
  }

  static let plan = Parser(
    "plan",
    samples: [
      """
      Title=Two days
      Version=1
      Kind=customised
      Location=home
      Goal=stay_fit, lose_weight
      [Day 1: Legs]
      squat | 3 x 8-12 | 90s
      plank | 2 x 40s | 45s
      [Day 4: Back]
      row | 10 × 100 | 10m
      """
    ], words: ["|", "x", "=", "[", "]", ":", "–", " # ", "2h", "[Day 7: A]\n", "row | 1 x 1 | 0\n"]
  ) { text in
    let template = try PlanTemplate(
      named: "a", file: PlanFile(path: "a.plan", text: text),
      catalogue: Catalogue([PlanFile(path: "a.exercises", text: exerciseList)]))
    let days: [Int] = template.workouts.map(\.day)
    try require("the days are one week, in order", days == (1...7).filter(days.contains))
    for entry in template.workouts.flatMap(\.exercises) {
      try require(
        "sets and rests are sane",
        (1...10).contains(entry.sets) && (0...600).contains(entry.restSeconds))
      try require(
        "it can be stored",
        JSON(parsing: ExerciseEntry(entry).json.text) == ExerciseEntry(entry).json)
    }
  }

  private static func withWindowsLineEnds(_ text: String) -> String {
    guard !text.utf8.contains(0x0D) else { return text }
    return String(utf8: text.utf8.flatMap { $0 == 0x0A ? [0x0D, $0] : [$0] })
  }

  /// Any value is written or refused, and one that looks like a placeholder stays as it is.
  private static func fill(_ template: Template) throws {
    let values: [any JSONValue] = [Int.min, 1e308, "nan", "", Instant.latest, "{missing}"]
    for (index, value) in values.enumerated() {
      let context = Template.Context(
        values: .object(template.placeholders.map { JSON.Field($0, value) }),
        pack: try languages.pack(of: languages.all[index % 3]), zone: .utc)
      do {
        _ = try template.passage(in: context).paragraphs
      } catch let failure as Failure {
        try require("no value is read as a placeholder", !failure.cause.contains("has no value"))
      }
    }
  }
}
