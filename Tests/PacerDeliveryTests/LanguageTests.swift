import PacerSystem
import PacerTime
import Testing

@testable import PacerDelivery

struct LanguageTests {
  func pack(_ text: String) throws -> LanguagePack {
    let languages = Languages(own: [("xx.language", text)])
    if let fault = languages.faults.first { throw fault }
    return try languages.pack(of: "xx")
  }

  @Test func languagesAreReadAsPeopleWriteThem() throws {
    let written = ["EN", "English", "ar-EG", "Arabic", "العربية", "tr_TR", " Türkçe", "TÜRKÇE"]
    let found = try written.map { try Languages().named(Language(parsing: $0)).rawValue }
    #expect(found == ["en", "en", "ar", "ar", "ar", "tr", "tr", "tr"])
    #expect(complaint { try Languages().named("fr") }.hasPrefix("unknown language 'fr'"))
  }

  @Test func aPluralRuleInUnicodesNotationPicksTheForm() throws {
    let polish = try pack(
      """
      [Plural]
      one=i = 1 and v = 0 @integer 1
      few=v = 0 and i % 10 = 2..4 and i % 100 != 12..14
      many=v = 0 and i != 1 and i % 10 = 0..1 or i % 10 = 5..9 or i % 100 = 12..14
      """)
    let forms = [0, 1, 2, 4, 5, 12, 21, 22, 112].map { polish.pluralForm(of: $0).rawValue }
    #expect(forms == ["many", "one", "few", "few", "many", "many", "many", "few", "many"])
  }

  @Test func datesFollowThePacksPatternsAndDigits() throws {
    let persian = try pack(
      "[Language]\nDigits=۰۱۲۳۴۵۶۷۸۹\nDate={year}/{month_number}/{day}\nTime={hour12}:{minute}")
    let time = try Instant(parsing: "2027-03-09T13:05Z")
    #expect(try persian.words(for: time, in: .utc, as: .datetime) == "۲۰۲۷/۳/۹ at ۱:۰۵ (UTC)")
  }

  @Test func aRegionFallsBackOnItsLanguage() throws {
    let languages = Languages(own: [("ar_eg.language", "[Terms]\nCairo=مصر")])
    let egyptian = try languages.pack(of: languages.named("ar-EG"))
    #expect([egyptian.term("Cairo"), egyptian.term("Riyadh")] == ["مصر", "الرياض"])
    #expect(egyptian.direction == .rtl)
    #expect(languages.accepted(by: "de, ar-SA;q=0.8, en;q=0.5") == "ar")
  }

  @Test(arguments: [
    ("[Language]\nMonths=a, b", "Months has 2 names"), ("[Language]\nDigits=123", "Digits is not"),
    ("[Language]\nDate=DD/MM", "has no placeholder"), ("[Language]\nDate={date}", "cannot use"),
    ("[Language]\nTime={hour:time}", "cannot use"),
    ("[Plural]\none=n % 0 = 1", "not a plural rule"),
    ("[Plural]\nsingle=n = 1", "unknown plural form"), ("[Phrase]\na=b", "unknown section"),
  ])
  func mistakesNameTheirLine(text: String, expected: String) {
    let found = complaint { try pack(text) }
    #expect(found.hasPrefix("xx.language:2") && found.contains(expected))
  }

  @Test(arguments: [
    ("[en]\nSubject: New", ["New", "Brief", "Body"]), ("[en]\nShort: New", ["Old", "New", "Body"]),
    ("[en]\n\nNew", ["Old", "Brief", "New"]), ("[en]\nSubject: A\n\nB", ["A", "B", "B"]),
    ("[tr]\nSubject: A\n\nB", ["Old", "Brief", "Body"]),
  ])
  func oneTextIsOverriddenWithoutTheRest(file: String, expected: [String]) throws {
    let built = "[en]\nSubject: Old\nShort: Brief\n\nBody\n[ar]\nSubject: قديم\n\nنص"
    let all = try texts([("texts/a.message", built), ("/etc/a.message", file)])
    let english = try all.wording(of: "a", values: [:], for: Recipient(address: ""))
    #expect([english.subject, english.short, english.body] == expected)
    let arabic = Recipient(address: "", language: "ar")
    #expect(try all.wording(of: "a", values: [:], for: arabic).subject == "قديم")
  }
}
