import PacerDelivery
import PacerMembers
import PacerSystem

/// Dishes from the member's own country, in portions that add up to their calories.
enum MealIdeas {
  private enum Market: String, Choice {
    case saudi, egypt, turkey

    static let noun: String = "market"

    init(of member: Member) {
      switch (member.zone.name, member.language) {
      case ("Africa/Cairo", _), ("Egypt", _): self = .egypt
      case ("Europe/Istanbul", _), ("Asia/Istanbul", _), ("Turkey", _): self = .turkey
      case ("Asia/Riyadh", _): self = .saudi
      case (_, let language): self = language == "tr" ? .turkey : .saudi
      }
    }
  }

  enum Mealtime: String, Choice {
    case breakfast, lunch, dinner, snack

    static let noun: String = "meal"

    var percentOfDay: Int {
      switch self {
      case .breakfast: 25
      case .lunch: 35
      case .dinner: 30
      case .snack: 10
      }
    }
  }

  struct MealSuggestion: Record {
    let meal: Mealtime
    let calories: Int
    let ideas: [Portion]
  }

  struct Portion: Record {
    let name: String?
    let servings: Double
  }

  private struct Dish {
    let market: Market
    let meal: Mealtime
    let calories: Int
    let name: String

    init(line: Substring) throws {
      let cells: [String] = line.split(separator: "|").map(\.trimmed)
      guard cells.count == 4 else { throw Failure.work("the dish \(line.quoted) lacks a column") }
      market = try Market(parsing: cells[0])
      meal = try Mealtime(parsing: cells[1])
      calories = try Int(parsing: cells[2]).within(1...5000)
      name = cells[3]
    }
  }

  private static let dishes: Result<[Dish], any Error> = Result {
    try (EmbeddedFiles.byFolder["Nutrition"]?["meals.txt"] ?? "").split(separator: "\n")
      .filter { !$0.hasPrefix("#") }.map(Dish.init)
  }

  static func names() throws -> [String] { try dishes.get().map(\.name) }

  static func forDay(of calories: Int, member: Member, in pack: LanguagePack) throws
    -> [MealSuggestion]
  {
    let market = Market(of: member)
    let local: [Dish] = try dishes.get().filter { $0.market == market }
    return Mealtime.allCases.map { meal in
      let share: Int = calories * meal.percentOfDay / 100
      let ideas: [Portion] = local.filter { $0.meal == meal }.map { dish in
        let quarters: Double = (Double(share) / Double(dish.calories) * 4).rounded()
        return Portion(name: pack.term(dish.name), servings: max(1, quarters) / 4)
      }
      return MealSuggestion(meal: meal, calories: share, ideas: ideas)
    }
  }
}
