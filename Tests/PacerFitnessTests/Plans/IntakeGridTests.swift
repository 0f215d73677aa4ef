import PacerMembers
import PacerSystem
import Testing

@testable import PacerFitness

/// Every intake, held to the rules as docs/workout-plans.md and docs/nutrition.md state them. What
/// is expected comes from the tables here, and from none of the product's thresholds or marks.
struct IntakeGridTests {
  struct Body {
    let age: Int?
    let weight: Double?
    let height: Double?
    /// Why they are held back whatever their experience, and why too as a beginner.
    var always: [String] = []
    var asBeginner: [String] = []
  }

  /// At 200 cm, 74 kg is a BMI of 18.5 and 140 kg one of 35.
  static let bodies: [Body] = [
    Body(age: nil, weight: nil, height: nil),
    Body(age: 30, weight: 130, height: nil),
    Body(age: 30, weight: nil, height: 170),
    Body(age: 9, weight: 28, height: 133, always: ["minor"]),
    Body(age: 17, weight: nil, height: nil, always: ["minor"]),
    Body(age: 17, weight: 120, height: 170, always: ["minor"]),
    Body(age: 18, weight: 65, height: 170),
    Body(age: 65, weight: 65, height: 170),
    Body(age: 66, weight: 65, height: 170, asBeginner: ["older_beginner"]),
    Body(age: 30, weight: 74, height: 200),
    Body(age: 30, weight: 73.9, height: 200, always: ["underweight"]),
    Body(age: nil, weight: 42, height: 172, always: ["underweight"]),
    Body(age: 30, weight: 140, height: 200),
    Body(age: 30, weight: 140.1, height: 200, asBeginner: ["high_bmi_beginner"]),
    Body(age: 78, weight: 130, height: 170, asBeginner: ["older_beginner", "high_bmi_beginner"]),
    Body(age: 78, weight: 42, height: 172, always: ["underweight"], asBeginner: ["older_beginner"]),
  ]
  static let injuries: [Set<Injury>] =
    [[], [.knee, .lowerBack], [.shoulder, .elbow], Set(Injury.allCases)]
    + Injury.allCases.map { [$0] }
  static let major: [String] = ["chest", "back", "shoulders", "quads", "hamstrings", "glutes"]
  static let jarring: [String] = ["lunge", "jump", "split-squat", "step-up", "burpee", "climber"]

  /// All that the rules let a plan's contents depend on.
  struct Kind: Hashable {
    let workouts: String
    let isHeldBack: Bool
    let isSparedImpact: Bool
    let location: Location?
  }

  let settings: FitnessSettings

  init() throws { settings = try FitnessSettings(Settings([]), for: .fitness) }

  static func intakes(of body: Body) -> [Intake] {
    var intake = Intake()
    (intake.age, intake.weight, intake.height) = (body.age, body.weight, body.height)
    var all: [Intake] = []
    for gender in Gender.allCases {
      for goal in Goal.allCases {
        for location in Location.allCases {
          (intake.gender, intake.goal, intake.location) = (gender, goal, location)
          for experience in [nil] + Experience.allCases {
            // Without days the plan is a starter, as it is on a tier without customised ones.
            for days in experience == nil ? [nil] : [nil, 2, 3, 4, 5, 6] {
              (intake.experience, intake.days) = (experience, days)
              all.append(intake)
            }
          }
        }
      }
    }
    return all
  }

  private func plan(for intake: Intake) throws -> FittedRoutine {
    let trainee = Trainee(intake, Physique(intake), settings: settings.plans)
    let template = try trainee.template(in: settings.planLibrary.collection()) { true }
    guard let template else { throw Failure.work("no template for \(intake)") }
    return try trainee.routine(
      from: template, level: 6, choices: SlotChoices(), for: MemberKey(rawValue: 1),
      library: settings.planLibrary)
  }

  private func entries(of plan: FittedRoutine) throws -> [[JSON]] {
    try JSON(parsing: plan.routine.workouts).elements.map { $0["exercises"].elements }
  }

  @Test(arguments: injuries)
  func everyWorkoutPlanKeepsTheRules(injuries: Set<Injury>) throws {
    var shortfalls: [Kind: [String]] = [:]
    var faults: [String] = []
    for body in Self.bodies {
      for healthy in Self.intakes(of: body) {
        var intake = healthy
        intake.injuries = injuries
        let isBeginner = intake.experience == nil || intake.experience == .beginner
        let cautions = (isBeginner ? body.asBeginner : []) + body.always
        let made = try plan(for: intake)
        let kind = Kind(
          workouts: made.routine.workouts, isHeldBack: !cautions.isEmpty,
          isSparedImpact: !cautions.isEmpty && (cautions != ["minor"] || body.weight == 120),
          location: intake.location)
        let lost =
          try shortfalls[kind] ?? check(made, kind, of: intake, against: plan(for: healthy))
        shortfalls[kind] = lost
        let asked = intake.days ?? 3
        if made.routine.days.count != (kind.isHeldBack ? min(asked, 3) : asked)
          || made.level != (kind.isHeldBack ? 3 : 6)
          || made.reasons.map(\.rawValue) != cautions + lost
        {
          faults.append("\(intake): \(made.routine.days), \(made.level), \(made.reasons)")
        }
      }
    }
    #expect(faults.prefix(3) == [])
    #expect(shortfalls.count > 100)
  }

  /// Returns the flags that its injuries call for.
  private func check(
    _ plan: FittedRoutine, _ kind: Kind, of intake: Intake, against healthy: FittedRoutine
  ) throws -> [String] {
    func isLoaded(_ entry: JSON) -> Bool {
      !["bodyweight", "band"].contains(entry["equipment"].plainText)
    }
    let catalogue = try settings.planLibrary.collection().catalogue
    let days = try entries(of: plan)
    #expect(days.allSatisfy { Set($0.map { $0["id"].plainText }).count == $0.count }, "\(intake)")
    let week = Array(days.joined())
    for entry in week {
      let (id, equipment) = (entry["id"].plainText, entry["equipment"].plainText)
      var rules = [try catalogue.exercise(id).conflicts.isDisjoint(with: intake.injuries ?? [])]
      if kind.location == .home { rules.append(!isLoaded(entry) || equipment == "dumbbell") }
      if entry["replaced_for"] != .null, !isLoaded(entry) {
        rules.append(entry["rest_seconds"].int ?? .max <= 60)
      }
      if kind.isHeldBack {
        rules += [
          !["barbell", "bar"].contains(equipment), entry["sets"].int ?? .max <= 2,
          !["hack-squat", "kettlebell-swing", "bulgarian-split-squat", "burpee"].contains(id),
          !isLoaded(entry) || entry["min_reps"].int ?? 10 >= 10,
          entry["added_load_percent"].int ?? .max <= 9,
        ]
      }
      if kind.isSparedImpact { rules.append(!Self.jarring.contains { id.contains($0) }) }
      if rules.contains(false) { Issue.record("\(rules) for \(entry.text) of \(intake)") }
    }
    let before = Array(try entries(of: healthy).joined())
    var (hasLostLifts, isShort) = (false, false)
    for muscle in Self.major {
      let own = [before, week].map { $0.filter { $0["muscle"].string == muscle } }
      let sets = own.map { Double($0.reduce(0) { $0 + ($1["sets"].int ?? 0) }) }
      #expect(sets[1] > 0, "\(muscle) of \(intake)")
      if own[0].contains(where: isLoaded), !own[1].contains(where: isLoaded) { hasLostLifts = true }
      if abs(sets[1] - sets[0]) > 0.15 * sets[0] { isShort = true }
    }
    return (hasLostLifts ? ["main_lifts_lost"] : []) + (isShort ? ["weekly_sets"] : [])
  }

  @Test func everyNutritionPlanKeepsTheRules() {
    func advice(_ intake: Intake) -> NutritionAdvice {
      NutritionAdvice(for: intake, Physique(intake), settings: settings.nutrition)
    }
    for body in Self.bodies {
      let isKnown = body.age != nil && body.weight != nil && body.height != nil
      let bar: String? = body.always.first ?? (isKnown ? nil : "incomplete_intake")
      for intake in Self.intakes(of: body) {
        var steady = intake
        steady.goal = .stayFit
        let (made, upkeep) = (advice(intake), advice(steady).targets.calories)
        let (targets, wantsLess) = (made.targets, intake.goal == .loseWeight)
        let metres = (body.height ?? 175) / 100
        let rules = [
          (targets.calories < upkeep) == (wantsLess && bar == nil),
          made.withheld?.rawValue == (wantsLess ? bar : nil),
          targets.calories >= (intake.gender == .female ? 1200 : 1500),
          body.weight == nil || Double(targets.proteinG) <= 45 * metres * metres + 0.5,
          Double(targets.proteinG) <= 1.8 * (body.weight ?? 100) + 0.5,
          abs(4 * targets.proteinG + 4 * targets.carbsG + 9 * targets.fatG - targets.calories) <= 2,
        ]
        if rules.contains(false) { Issue.record("\(rules) for \(targets) of \(intake)") }
      }
    }
  }
}
