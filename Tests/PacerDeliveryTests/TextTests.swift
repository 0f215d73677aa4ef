import PacerSystem
import PacerTime
import Testing

@testable import PacerDelivery

struct TextTests {
  func body(
    _ text: String, _ values: JSON = [:], in language: Language = .en, name: String? = nil
  ) throws -> String {
    let file = Languages().all.map { "[\($0.rawValue)]\nSubject: S\n\n\(text)\n" }.joined()
    let recipient = Recipient(
      address: "", name: name, language: language, zone: try Zone(parsing: "Asia/Riyadh"))
    return try texts([("a.message", file)])
      .wording(of: "a", values: values, for: recipient).body
  }

  @Test func pluralsFollowEachLanguage() throws {
    let text = "{n, plural, zero {z} one {o} two {t} few {f} many {m} other {x}}"
    let counts = [0, 1, 2, 3, 10, 11, 99, 100, 101, 102, 103, 111]
    #expect(try counts.map { try body(text, ["n": $0], in: "ar") }.joined() == "zotffmmxxxfm")
    #expect(try counts.map { try body(text, ["n": $0], in: "tr") }.joined() == "xoxxxxxxxxxx")
    let exact = "{n, plural, =0 {none} other {# left}}"
    #expect(try [0, 7].map { try body(exact, ["n": $0]) } == ["none", "7 left"])
  }

  @Test func timesAreInTheRecipientsZoneAndLanguage() throws {
    let values: JSON = ["t": "2027-01-31T22:05:00Z", "d": "2027-01-31"]
    #expect(try body("{t:datetime}", values) == "1 February 2027 at 01:05 (Riyadh time)")
    #expect(try body("{t:date} {t:time}", values, in: "ar") == "1 فبراير 2027 01:05")
    #expect(try body("{d:datetime}", values, in: "tr") == "31 Ocak 2027")
  }

  @Test func valuesStayText() throws {
    #expect(try body("Hi {name}, \\{x\\}", ["x": 1], name: "{x} # \\{") == "Hi {x} # \\{, {x}")
    #expect(try body("Hi {name},") == "Hi,")
    #expect(try body("{name, select, none {Hey} other {Dear {name}}}") == "Hey")
    #expect(complaint { try body("{gone}") }.hasPrefix("a.message:5: the message has no value"))
  }

  @Test func aLaterFileSavedOnWindowsOverridesAndFallsBackToEnglish() throws {
    let all = try texts([
      ("texts/a.message", "[en]\nSubject: Old\n\nOld"),
      (
        "/etc/a.message",
        "\u{FEFF}# Note\r\n[EN] \r\n\r\nsubject:New\r\n \r\nOne\r\n\r\nTwo\r\n\r\n"
      ),
    ])
    let wording = try all.wording(
      of: "a", values: [:], for: Recipient(address: "", language: "ar"))
    #expect(wording.language == .en)
    #expect([wording.subject, wording.body, wording.short] == ["New", "One\n\nTwo", "One\n\nTwo"])
  }

  @Test(arguments: Languages().all)
  func theAlertToAdminsExistsInEveryLanguage(language: Language) throws {
    let wording = try texts().wording(
      of: "dead-letters",
      values: ["count": 5, "kind": "k", "reason": "550 no", "failed_at": "2027-01-01T00:00:00Z"],
      for: Recipient(address: "", language: language))
    #expect(wording.language == language && wording.body.contains("550 no"))
  }

  @Test(arguments: [
    ("Hello", "1: text comes before"), ("# Nothing", "1: there is no [en]"),
    ("[fr]\nSubject: S\n\nB", "1: unknown language"),
    ("[en]\nSubjet: S\n\nB", "2: unknown header"), ("[en]\nSubject: S\nB", "3: expected Subject:"),
    ("[en]\nSubject: S\n\nB\n{open\n\nmore", "5: this { starts"),
    ("[en]\nSubject: S\n\nB}", "4: this } closes"),
    ("[en]\nSubject: {t:dat}\n\nB", "2: unknown format"),
    ("[en]\nSubject: S\n\n{n, plural, one {a}}", "4: this choice has no 'other'"),
    ("[en]\nSubject: S\n\n{reasn}", "1: unknown placeholder 'reasn'"),
  ])
  func mistakesNameTheirLine(text: String, expected: String) {
    let path = "texts/dead-letters.message"
    #expect(complaint { try texts([(path, text)]) }.hasPrefix("\(path):\(expected)"))
  }
}
