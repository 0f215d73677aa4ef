import PacerStore
import PacerSystem

/// A word that an admin coins: a tier, meter, perk or flag. It is read as it was typed, and
/// `Tiers` or `Meters` finds the one that is meant.
package protocol Term: RawRepresentable<String>, Hashable, Sendable, Storable, JSONText,
  ExpressibleByStringLiteral
{
  static var noun: String { get }

  init(rawValue: String)
}

extension Term {
  private static var longest: Int { 40 }

  package init(stringLiteral text: String) { self.init(rawValue: text) }
  package init(parsing text: String) { self.init(rawValue: text.trimmed) }

  package static var schema: Schema { .string() }
  package var description: String { rawValue }

  /// Case, spaces and punctuation do not matter.
  package func isSpelled(like other: String) -> Bool { rawValue.folded == other.folded }

  /// The form in which a new one is stored: `Family Plus` as `family_plus`.
  func coined() throws -> Self {
    let word: String = rawValue.lowercased().split(whereSeparator: " -_".contains)
      .joined(separator: "_")
    guard word.utf8.count <= Self.longest, word.utf8.first?.isDigit == false,
      word.utf8.allSatisfy({ $0.isLowercaseOrDigit || $0 == UInt8(ascii: "_") })
    else {
      throw Failure.input(
        "\(rawValue.quoted) cannot name a \(Self.noun)",
        remedy: "Use up to \(Self.longest) Latin letters, digits and _, and start with a letter.")
    }
    return Self(rawValue: word)
  }
}

package struct Tier: Term {
  package let rawValue: String

  package static let noun: String = "tier"
  /// The one that needs no subscription. It is always there, and always the lowest.
  package static let freemium: Tier = "freemium"

  package init(rawValue: String) { self.rawValue = rawValue }
}

/// A question: is anyone to move to this tier, which is about to be retired?
package struct IsTierAwaited {
  package let tier: Tier
}
