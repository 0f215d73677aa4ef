import PacerFitness
import PacerSystem

enum NutritionEndpoints {
  private static let path: String = "/v1/members/{id}/nutrition"

  static let all: [Endpoint] = [
    Endpoint(
      "getNutrition", .get, path, "The active nutrition plan, unless it is locked",
      access: .memberOrCoach
    ) { exchange in
      try exchange.readMember { try $0.nutrition.open(for: $1, byCoach: exchange.isByCoach) }
    },
    Endpoint(
      "generateNutrition", .post, path, "Generate a plan from the intake, and restart the window",
      access: .member,
      status: 201, traits: .idempotent, handler: generate),
    Endpoint(
      "publishNutrition", .put, path, "Publish a coach's own plan, now or at a set time",
      access: .coach,
      body: [
        .integer("calories", in: 1200...10_000, "A day").required,
        .integer("protein_g", in: 0...1000, "Grams a day").required,
        .integer("carbs_g", in: 0...2000, "Grams a day").required,
        .integer("fat_g", in: 0...1000, "Grams a day").required,
        .text("note", "For the member"), .time("starts_at", "Now by default"),
      ]
    ) { exchange in
      let targets = NutritionTargets(
        calories: try exchange.required("calories"), protein: try exchange.required("protein_g"),
        carbs: try exchange.required("carbs_g"), fat: try exchange.required("fat_g"))
      return try exchange.writeMember {
        try $0.nutrition.publish(
          targets, note: exchange.value("note"), for: $1, at: exchange.value("starts_at"),
          by: exchange.actor)
      }
    },
    Endpoint(
      "listNutritionPlans", .get, path + "/history", "Every plan so far, unless locked",
      access: .memberOrCoach,
      query: Parameter.paging
    ) { exchange in
      try exchange.readMember { scope, member in
        _ = try scope.nutrition.open(for: member, byCoach: exchange.isByCoach)
        return try exchange.page(by: \NutritionPlan.id) {
          try scope.nutrition.history(of: member, before: $0, limit: $1)
        }
      }
    },
  ]

  private static func generate(_ exchange: Exchange) throws -> Repeatable<NutritionView> {
    let answer: Repeatable<NutritionView> = try exchange.writeMember { scope, member in
      try scope.nutrition.generate(for: member.key)
      return try scope.nutrition.view(for: member)
    }
    // A repeat must not show a plan that has been locked since.
    if case .repeated(let first) = answer, try !NutritionWindow(json: first).locked {
      _ = try exchange.readMember { try $0.nutrition.open(for: $1) }
    }
    return answer
  }
}
