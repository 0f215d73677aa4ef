import PacerStore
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
package struct Meal: Record {
  @Omitted private(set) var calories: Double?
  @Omitted private(set) var proteinG: Double?
  @Omitted private(set) var carbsG: Double?
  @Omitted private(set) var fatG: Double?

  /// `amount` gives each nutrient as it was written, or nil if it was left out.
  package init(amount: (Nutrient) throws -> String?) throws {
    func read(_ nutrient: Nutrient) throws -> Double? {
      guard let text = try amount(nutrient) else { return nil }
      guard let number = Double(text.trimmed), (0...Double(nutrient.limit)).contains(number) else {
        throw Failure.input(
          "\(nutrient.rawValue): \(text.quoted) is not a number from 0 to \(nutrient.limit)",
          remedy: "Write it like 32 or 32.5.")
      }
      return number
    }
    calories = try read(.calories)
    proteinG = try read(.protein)
    carbsG = try read(.carbs)
    fatG = try read(.fat)
  }
}

/// In hundredths if that loses nothing, and else as JSON.
extension Meal: Storable {
  package init(sqlValue: SQLValue) throws {
    guard case .blob = sqlValue else {
      try self.init(json: JSON(sqlValue: sqlValue))
      return
    }
    var amounts: ArraySlice<Int?> = try PackedNumbers(sqlValue: sqlValue).numbers[...]
    func next() -> Double? { amounts.popFirst()?.map { Double($0) / 100 } }
    try self.init { _ in nil }
    (calories, proteinG, carbsG, fatG) = (next(), next(), next(), next())
  }

  package var sqlValue: SQLValue {
    let amounts: [Double?] = [calories, proteinG, carbsG, fatG]
    let hundredths: [Int?] = amounts.map { $0.flatMap { Int(exactly: ($0 * 100).rounded()) } }
    let isExact: Bool = hundredths.map { $0.map { Double($0) / 100 } } == amounts
    return isExact ? PackedNumbers(hundredths).sqlValue : json.sqlValue
  }
}
