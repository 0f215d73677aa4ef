import PacerMembers
import PacerSystem
import PacerTime

/// Body mass index: kilograms for each square metre of height.
struct BodyMassIndex: Comparable, Sendable {
  let value: Double

  static func < (left: Self, right: Self) -> Bool { left.value < right.value }

  /// In kilograms, of someone who has this index at `height` centimetres.
  func weight(at height: Double) -> Double { value * height * height / 10_000 }
}

extension BodyMassIndex: Parsable, CustomStringConvertible, ExpressibleByFloatLiteral {
  init(floatLiteral value: Double) { self.value = value }

  init(parsing text: String) throws {
    guard let number = Double(text.trimmed), number.isFinite else {
      throw Failure.input("\(text.quoted) is not a body mass index", remedy: "Write it like 18.5.")
    }
    value = number
  }

  var description: String { Int(exactly: value).map(String.init) ?? String(value) }
}

/// What is known of a member's age and size.
struct Physique {
  /// Nil without both a weight and a height.
  let massIndex: BodyMassIndex?
  /// The intake's and the birth date's may differ, and either is reason enough for care.
  private let ages: [Int]

  init(_ intake: Intake, ageByBirthDate: Int? = nil) {
    ages = [intake.age, ageByBirthDate].compactMap { $0 }
    massIndex = intake.weight.flatMap { weight in
      intake.height.map { BodyMassIndex(value: weight * 10_000 / ($0 * $0)) }
    }
  }

  func isYounger(than years: Int) -> Bool { ages.contains { $0 < years } }
  func isOlder(than years: Int) -> Bool { ages.contains { $0 > years } }
  func isLighter(than limit: BodyMassIndex) -> Bool { massIndex.map { $0 < limit } ?? false }
  func isHeavier(than limit: BodyMassIndex) -> Bool { massIndex.map { $0 > limit } ?? false }
}

extension Intakes {
  func physique(of member: Member, answering intake: Intake) throws -> Physique {
    let age: Int? = try scope.guardians.birthDate(of: member.key).map { born in
      let today: CivilDate = member.zone.date(at: now)
      return today.year - born.year - ((today.month, today.day) < (born.month, born.day) ? 1 : 0)
    }
    return Physique(intake, ageByBirthDate: age)
  }
}
