import PacerSystem

/// The raw value names the field in the API, the column in the inbox and the figure in a summary.
package enum Nutrient: String, CaseIterable, Sendable {
  case calories
  case protein = "protein_g"
  case carbs = "carbs_g"
  case fat = "fat_g"

  /// The most that one meal may hold.
  package var limit: Int { self == .calories ? 20_000 : 5000 }
}

/// What a meal held, as far as the app knows.
package struct Meal: Sendable, JSONValue {
  package let json: JSON

  /// `amount` gives each nutrient as it was written, or nil if it was left out.
  package init(amount: (Nutrient) throws -> String?) throws {
    json = .object(
      try Nutrient.allCases.compactMap { nutrient in
        guard let text = try amount(nutrient) else { return nil }
        guard let number = Double(text.trimmed), (0...Double(nutrient.limit)).contains(number)
        else {
          throw Failure.input(
            "\(nutrient.rawValue): \(text.quoted) is not a number from 0 to \(nutrient.limit)",
            remedy: "Write it like 32 or 32.5.")
        }
        return JSON.Field(nutrient.rawValue, number)
      })
  }
}
