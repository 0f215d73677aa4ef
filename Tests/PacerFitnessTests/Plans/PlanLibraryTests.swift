import PacerSystem
import Testing

@testable import PacerFitness

struct PlanLibraryTests {
  static let header = "Title=Mine\nVersion=1\nKind=starter\nLocation=home\n"
  static let day = header + "[Day 1: A]\n"

  @Test func catalogueLeavesLargeMusclesAnExerciseAtHomeWhateverTheInjuries() throws {
    let exercises = try PlanLibrary().collection().catalogue.exercises
    #expect(exercises.count >= 100)
    let safe = Set(exercises.filter { $0.conflicts.isEmpty && $0.equipment.isAtHome }.map(\.muscle))
    #expect(safe == Set(Exercise.Muscle.allCases).subtracting([.biceps, .triceps]))
    let bending = exercises.filter { $0.id.contains("squat") || $0.id.contains("lunge") }
    #expect(bending.allSatisfy { $0.conflicts.contains(.knee) })
  }

  @Test(arguments: Goal.allCases, Location.allCases)
  func starterTrainsTheWholeBody(goal: Goal, location: Location) throws {
    let template = try #require(
      try PlanLibrary().collection().starter(for: .starter(goal, at: location)))
    #expect(template.audience.goals == [goal])
    let trained = Set(template.workouts.flatMap(\.exercises).map(\.exercise.muscle))
    #expect(
      trained.isSuperset(of: [.chest, .back, .shoulders, .quads, .hamstrings, .glutes, .core]))
  }

  @Test func ownFilesAreReadAsPeopleSaveThem() throws {
    let template = """
      \u{FEFF}title = Plan #1\r\nVersion=3\r\nkind=Starter\r\nLocation=Home\r\nGoal=Weight loss\r
      \r\n[ day 2: Legs ]\r\n\tSandbag-Squat|3×8 – 12|1 min  # go slowly\r\n
      """
    let library = try PlanLibrary(files: [
      ("own/mine.exercises", "sandbag-squat | Sandbag squat | Quads | Dumbbell | Knee, lower back"),
      ("own/mine.plan", template), ("own/README", "Notes"),
    ]).collection()
    let chosen = try #require(library.starter(for: .starter(.loseWeight, at: .home)))
    #expect(chosen.title == "Plan #1")
    let entry = try #require(chosen.workouts.first?.exercises.first)
    #expect(entry.exercise.conflicts == [.knee, .lowerBack])
    #expect(
      ["sets", "min_reps", "max_reps", "rest_seconds"].map { ExerciseEntry(entry).json[$0].int }
        == [3, 8, 12, 60])
    #expect(library.starter(for: .starter(.stayFit, at: .home))?.name == "starter-stay-fit-home")
  }

  @Test(arguments: [
    ("a.exercises", "# Mine\nx | X | quad | band", "a.exercises:2: unknown muscle group 'quad'"),
    ("a.exercises", "x | X | quads | band | hip", "a.exercises:1: unknown injury 'hip'"),
    ("a.exercises", "x, X, quads, band", "a.exercises:1: expected id | name"),
    ("a.exercises", "plank | P | core | band", "a.exercises:1: 'plank' is already listed at"),
    ("standard.exercises", "", "plans/customised-2-days-gym.plan:11: unknown exercise"),
    ("a.plan", "", "a.plan:1: no Kind is given"),
    ("a.plan", header, "a.plan:1: there are no workouts"),
    ("a.plan", header + "Gaol=cut", "a.plan:5: unknown key 'Gaol'. Did you mean 'Goal'?"),
    ("a.plan", header + "Version=2", "a.plan:5: Version is already given on line 2"),
    ("a.plan", header + "[Day 8: A]", "a.plan:5: 'Day 8: A' is not a workout's heading"),
    ("a.plan", day, "a.plan:5: day 1 has no exercises"),
    ("a.plan", day + "plank | 1 x 9s | 0\n[Day 1: B]", "a.plan:7: day 1 comes after day 1"),
    ("a.plan", day + "pushup | 3 x 8 | 1m", "a.plan:6: unknown exercise 'pushup'. Did you mean"),
    ("a.plan", day + "push-up | 3 x 8", "a.plan:6: expected exercise | sets"),
    ("a.plan", day + "push-up | 0 x 8 | 1m", "a.plan:6: sets: 0 is out of range"),
    ("a.plan", day + "push-up | 3 x 12-8 | 1m", "a.plan:6: reps: 8 is out of range"),
    ("a.plan", day + "push-up | 3 x 8 | 60", "a.plan:6: rest: '60' has a number without a unit"),
    ("a.plan", day + "leg-press | 3 x 8 | 1m", "a.plan:6: 'leg-press' needs gym equipment"),
    (
      "starter-stay-fit-gym.plan", day + "plank | 1 x 9s | 0",
      "starter-stay-fit-gym.plan:1: no starter template is left for Goal=stay_fit, Location=gym"
    ),
  ])
  func badFileIsNamedWithItsLine(path: String, text: String, message: String) throws {
    let failure = try #require(throws: Failure.self) { try PlanLibrary(files: [(path, text)]) }
    #expect(failure.description.hasPrefix(message), "\(failure)")
  }

  @Test func twoTemplatesForTheSameMembersAreRefused() throws {
    let text = Self.day + "plank | 1 x 9s | 0"
    let failure = try #require(throws: Failure.self) {
      try PlanLibrary(files: [("b.plan", text), ("a.plan", text)])
    }
    #expect(failure.cause == "b.plan:1: it is for the same members as a.plan")
  }
}
