import PacerMembers
import PacerSystem
import PacerTime

struct ConsentSettings: SectionSettings {
  static let section: String = "Privacy"
  /// Of the terms that a guardian's link agrees to.
  let termsVersion: String
  private let consentAge: Int
  private let regionAges: [RegionAge]

  private static let usualAges: [RegionAge] = [
    RegionAge(Region(code: "US"), 13), RegionAge(Region(code: "GB"), 13),
    RegionAge(Region(code: "EU"), 16),
  ]

  init(_ section: SettingsSection) throws {
    termsVersion = try section.value("TermsVersion", default: "1")
    consentAge = try section.value("ConsentAge", default: 18, in: RegionAge.ages)
    regionAges = try section.list("RegionAges") + Self.usualAges
  }

  /// From this birthday on, no guardian is needed.
  func consentAge(in region: Region?) -> Int {
    regionAges.first { $0.region == region }?.age ?? consentAge
  }
}

/// Two letters, such as a country's code.
package struct Region: Parsable, Equatable, Sendable {
  let code: String

  init(code: String) { self.code = code }

  package init(parsing text: String) throws {
    code = text.trimmed.uppercased()
    guard code.utf8.count == 2, code.allSatisfy({ $0.isASCII && $0.isLetter }) else {
      throw Failure.input("\(text.quoted) is not a region", remedy: "Use two letters, such as SA.")
    }
  }
}

private struct RegionAge: Parsable, Sendable {
  let region: Region
  let age: Int

  static let ages: ClosedRange<Int> = 13...21

  init(_ region: Region, _ age: Int) {
    self.region = region
    self.age = age
  }

  init(parsing text: String) throws {
    guard let (region, age) = text.cut(at: ":") else {
      throw Failure.input("\(text.quoted) gives no age", remedy: "Write it like DE:16.")
    }
    self.init(try Region(parsing: region), try Int(parsing: age).within(Self.ages))
  }
}

extension FitnessSettings {
  var consent: ConsentSettings { self[ConsentSettings.self] }
}
