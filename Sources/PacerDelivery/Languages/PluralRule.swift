import PacerSystem

/// The plural categories of Unicode's CLDR.
enum PluralForm: String, Choice {
  case zero, one, two, few, many, other

  static let noun: String = "plural form"
}

/// For which whole numbers a form is used, written as CLDR does: `n % 10 = 2..4 and n != 12..14`.
struct PluralRule: Parsable, Sendable {
  private struct Relation {
    /// False for the operands about fractions and exponents, which are zero for a whole number.
    let isOfNumber: Bool
    let modulus: UInt?
    let isNegated: Bool
    let ranges: [ClosedRange<UInt>]
  }

  /// It holds if all the relations of one alternative do.
  private let alternatives: [[Relation]]

  private static let longest: Int = 1000

  init(parsing text: String) throws {
    // CLDR lists examples after an @.
    let rule: String = text.prefix { $0 != "@" }.lowercased().filter { !$0.isWhitespace }
    guard rule.utf8.count <= Self.longest else { throw Self.fault(in: text) }
    alternatives = try rule.split(separator: "or", omittingEmptySubsequences: false).map {
      try $0.split(separator: "and", omittingEmptySubsequences: false).map {
        guard let relation = Self.relation($0) else { throw Self.fault(in: text) }
        return relation
      }
    }
  }

  func holds(for number: UInt) -> Bool {
    alternatives.contains { relations in
      relations.allSatisfy { relation in
        let whole: UInt = relation.isOfNumber ? number : 0
        let value: UInt = relation.modulus.map { whole % $0 } ?? whole
        return relation.ranges.contains { $0.contains(value) } != relation.isNegated
      }
    }
  }

  private static func relation(_ text: Substring) -> Relation? {
    guard let (left, right) = text.cut(at: "="), let operand = left.first,
      "nivwftce".contains(operand)
    else { return nil }
    let isNegated: Bool = left.last == "!"
    let division: Substring = left.dropFirst().dropLast(isNegated ? 1 : 0)
    let modulus: UInt? = division.first == "%" ? UInt(division.dropFirst()) : nil
    let parts: [Substring] = right.split(separator: ",", omittingEmptySubsequences: false)
    let ranges: [ClosedRange<UInt>] = parts.compactMap { part in
      let ends: [UInt?] = part.split(separator: "..", omittingEmptySubsequences: false).map {
        UInt($0)
      }
      guard ends.count <= 2, case let low?? = ends.first, case let high?? = ends.last, low <= high
      else { return nil }
      return low...high
    }
    guard division.isEmpty || modulus ?? 0 > 0, ranges.count == parts.count else { return nil }
    return Relation(
      isOfNumber: "ni".contains(operand), modulus: modulus, isNegated: isNegated, ranges: ranges)
  }

  private static func fault(in text: String) -> Failure {
    .input(
      "\(text.quoted) is not a plural rule",
      remedy: "Write it like n = 0,1 or like n % 10 = 2..4 and n % 100 != 12..14.")
  }
}
