import PacerDelivery
import PacerSystem

/// What one tier gives, and how it is shown. A nil limit is none, and nil `nutritionDays` means no
/// expiry.
package struct Perks: Record, Equatable {
  package var messages: Int?
  package var calls: Int?
  package var callMinutes: Int
  package var attachments: Bool
  package var nutritionDays: Int?
  package var customisedPlan: Bool
  package var names: LocalText
  package var prices: LocalText
  /// By meter, for those that admins added.
  var limits: [String: Int?]
  /// What only the app acts on, by name: yes or no, a number, or text.
  var perks: [String: JSON]

  private static let mostPerks: Int = 100
  private static let longestPerk: Int = 200
  private static let largestLimit: Int = 1_000_000
  private static let own: [String] = [
    "messages", "calls", "call_minutes", "attachments", "nutrition_days", "customised_plan",
    "name", "price",
  ]
  /// A meter's limit stands among these, so it cannot share a name with one.
  static let reserved: [String] = own + ["names", "prices", "perk", "perks", "limits", "above"]

  /// Nil if unlimited.
  package func limit(on meter: Meter) -> Int? {
    meter == .message ? messages : meter == .call ? calls : limits[meter.rawValue] ?? 0
  }

  /// Changes one thing, named as the matrix shows it.
  mutating func apply(_ change: JSON.Field, among languages: Languages) throws {
    if try names.apply(change, called: "name", among: languages)
      || prices.apply(change, called: "price", among: languages)
    {
      guard names[.en] == nil else { return }
      throw Failure.input(
        "a tier needs a name in English", remedy: "Other languages fall back on it.")
    }
    if let (group, perk) = change.name.cut(at: "."), ["perk", "perks"].contains(group.folded) {
      return try set(perk: perk, to: change.value)
    }
    let text: String = change.value == .null ? "null" : change.value.plainText
    switch change.name.folded {
    case "messages": messages = try Self.limit(text)
    case "calls": calls = try Self.limit(text, upTo: 1000)
    case "callminutes": callMinutes = try Int(parsing: text).within(1...600)
    case "attachments": attachments = try Bool(parsing: text)
    case "nutritiondays": nutritionDays = try Self.limit(text, upTo: 3650)
    case "customisedplan": customisedPlan = try Bool(parsing: text)
    case "perks":
      guard case .object(let given) = change.value else { throw Self.unknown(change.name, []) }
      for field in given { try set(perk: field.name, to: field.value) }
    case let name:
      guard let meter = limits.keys.first(where: { $0.folded == name }) else {
        throw Self.unknown(change.name, limits.keys.sorted())
      }
      limits.updateValue(try Self.limit(text), forKey: meter)
    }
  }

  static func limit(_ text: String, upTo most: Int = largestLimit) throws -> Int? {
    ["unlimited", "lasting", "null"].contains(text.folded)
      ? nil : try Int(parsing: text).within(0...most)
  }

  private static func unknown(_ name: String, _ meters: [String]) -> Failure {
    let failure: Failure = .unknown("perk", name, among: own + meters)
    return .input(
      failure.cause,
      remedy: (failure.remedy ?? "")
        + " Write perk.NAME for one that only your app acts on, or add a meter.")
  }

  /// Empty text, or null, takes the perk away.
  private mutating func set(perk typed: String, to value: JSON) throws {
    let perk: Perk = try Perk(parsing: typed).coined()
    let name: String = perks.keys.first(where: perk.isSpelled) ?? perk.rawValue
    let text: String = value.plainText.trimmed
    guard value.fields.isEmpty, value.elements.isEmpty, text == text.printable,
      text.unicodeScalars.count <= Self.longestPerk
    else {
      throw Failure.input(
        "a perk is yes, no, a number or a line of up to \(Self.longestPerk) characters")
    }
    let answer: Bool? = ["yes": true, "true": true, "no": false, "false": false][text.lowercased()]
    let number: Int? = Int(text).flatMap { String($0) == text ? $0 : nil }
    perks[name] = text.isEmpty ? nil : answer?.json ?? number?.json ?? value
    guard perks.count <= Self.mostPerks else {
      throw Failure.input("a tier has at most \(Self.mostPerks) perks", remedy: "Empty one first.")
    }
  }
}

private struct Perk: Term {
  let rawValue: String

  static let noun: String = "perk"
}
