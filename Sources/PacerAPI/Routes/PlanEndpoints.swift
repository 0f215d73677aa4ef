import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerSystem

enum PlanEndpoints {
  static let all: [Endpoint] = intake + reading + slots + coaching

  private static let answers: [Parameter] = [
    .choice("gender", Gender.self, "First intake"),
    .choice("goal", Goal.self, "First intake"),
    .choice("location", Location.self, "First intake: where the member trains"),
    .integer("age", in: 5...120, "In years"),
    Parameter("weight_kg", .number, "Body weight"),
    Parameter("height_cm", .number, "Height"),
    .choice("experience", Experience.self, "Experience of training"),
    .integer("days", in: Intake.dayCounts, "Workouts a week"),
    Parameter("injuries", .array(Injury.schema), "Empty for none"),
    .choice("activity", ActivityLevel.self, "Activity outside workouts"),
  ]

  private static let intake: [Endpoint] = [
    Endpoint(
      "getIntake", .get, "/v1/members/{id}/intake", "A member's answers", access: .memberOrCoach
    ) {
      try $0.readMember { try $0.plans.intakeReport(on: $1) }
    },
    Endpoint(
      "answerIntake", .post, "/v1/members/{id}/intake", "Answer either intake, or change answers",
      access: .member,
      body: answers
    ) { exchange in
      let given: Intake = try MemberFields(json: exchange.body, among: exchange.fitness.features)
        .intake
      return try exchange.writeMember { scope, member in
        try scope.intakes.answer(given, for: member)
        return try scope.plans.intakeReport(on: scope.settled(member.key))
      }
    },
  ]

  private static let reading: [Endpoint] = [
    Endpoint("listExercises", .get, "/v1/exercises", "The exercise catalogue", access: .anyone) {
      exchange in
      let language: Language = try exchange.language()
      return Listing(items: try exchange.read { try $0.read(in: language).plans.catalogue() })
    },
    Endpoint(
      "getRunningPlan", .get, "/v1/members/{id}/plan", "The running workout plan",
      access: .memberOrCoach
    ) {
      try $0.readMember { try $0.plans.running(for: $1) }
    },
    Endpoint(
      "listPlans", .get, "/v1/members/{id}/plans", "Every workout plan, newest first",
      access: .memberOrCoach,
      query: Parameter.paging
    ) { exchange in
      try exchange.readMember { scope, member in
        try exchange.page(by: \ListedPlan.id) {
          try scope.plans.history(of: member, before: $0, limit: $1)
        }
      }
    },
    Endpoint(
      "getPlan", .get, "/v1/members/{id}/plans/{number}", "One workout plan", access: .memberOrCoach
    ) {
      exchange in
      let number: Int = try exchange.required("number")
      return try exchange.readMember { try $0.plans.plan(number, of: $1) }
    },
  ]

  private static let slot: String = "/v1/members/{id}/plan/slots/{slot}"

  private static let day: Parameter = .integer(
    "day", in: Swaps.days, "One day of the plan's week; by default every day that has the slot")

  private static let slots: [Endpoint] = [
    Endpoint(
      "listAlternatives", .get, slot + "/alternatives", "What it may be swapped for",
      access: .memberOrCoach, query: [day]
    ) { exchange in
      try exchange.readMember {
        Listing(
          items: try $0.swaps.alternatives(
            for: exchange.required("slot"), on: exchange.value("day"), of: $1))
      }
    },
    Endpoint(
      "swapExercise", .put, slot + "/swap", "Swap an exercise for one of its category",
      access: .memberOrCoach,
      body: [.text("exercise", "The id of one of the alternatives").required, day]
    ) { exchange in
      try exchange.changeSlot {
        try $0.swap($1, on: exchange.value("day"), for: exchange.required("exercise"), of: $2)
      }
    },
    Endpoint(
      "revertSwap", .delete, slot + "/swap", "Revert a swap", access: .memberOrCoach, query: [day]
    ) { exchange in
      try exchange.changeSlot { try $0.revert($1, on: exchange.value("day"), of: $2) }
    },
    Endpoint("lockExercise", .put, slot + "/lock", "Lock an exercise against swaps", access: .coach)
    { exchange in
      try exchange.changeSlot { try $0.lock($1, true, of: $2, by: exchange.actor) }
    },
    Endpoint("unlockExercise", .delete, slot + "/lock", "Unlock an exercise", access: .coach) {
      exchange in
      try exchange.changeSlot { try $0.lock($1, false, of: $2, by: exchange.actor) }
    },
  ]

  private static let coachPlan: String = "/v1/members/{id}/coach-plan"

  private static let workout: Schema = .object(
    name: "NewWorkout",
    [.init("day", .integer), .init("title", .string()), .init("exercises", .array(exercise))])

  /// It takes `reps`, or `min_reps` with `max_reps`, or `seconds`.
  private static let exercise: Schema = .object(
    name: "NewExercise",
    [.init("id", .string()), .init("sets", .integer), .init("rest_seconds", .integer)]
      + ["reps", "min_reps", "max_reps", "seconds"].map { .init($0, .integer, isRequired: false) })

  private static let coaching: [Endpoint] = [
    Endpoint(
      "getCoachPlan", .get, coachPlan, "The coach's running and waiting plans", access: .coach
    ) {
      try $0.readMember { try $0.coachPlans.report(on: $1) }
    },
    Endpoint(
      "publishCoachPlan", .post, coachPlan, "Publish or edit a workout plan", access: .coach,
      body: [
        .text("title", "What the member sees it as").required,
        Parameter("workouts", .array(workout), "One for each day of the week that has any")
          .required,
        .time("publish_at", "When it starts; now by default"),
      ], traits: .idempotent
    ) { exchange in
      try exchange.changeCoachPlan {
        try $0.publish(exchange.body, to: $1, at: exchange.value("publish_at"), by: exchange.actor)
      }
    },
    Endpoint(
      "withdrawCoachPlan", .delete, coachPlan, "Hand the member back to the templates",
      access: .coach
    ) {
      exchange in
      try exchange.changeCoachPlan { try $0.withdraw(from: $1, by: exchange.actor) }
    },
    Endpoint(
      "cancelWaitingPlan", .delete, coachPlan + "/waiting", "Cancel the plan that waits",
      access: .coach
    ) {
      exchange in
      try exchange.changeCoachPlan { try $0.cancel(for: $1, by: exchange.actor) }
    },
    Endpoint(
      "listFlaggedPlans", .get, "/v1/members/{id}/flagged-plans",
      "This coach's members whose workout or nutrition plan needs review",
      access: .member, query: Parameter.paging
    ) { exchange in
      try exchange.readMember { scope, coach in
        try exchange.page(by: \FlaggedPlan.id.rawValue) {
          try scope.flaggedPlans.list(for: coach.key, after: $0, limit: $1)
        }
      }
    },
  ]
}

extension Exchange {
  fileprivate func changeSlot(_ change: (Swaps, String, SettledMember) throws -> Void) throws
    -> Repeatable<RunningPlan>
  {
    try writeMember { scope, member in
      try change(scope.swaps, required("slot"), member)
      return try scope.plans.running(for: member)
    }
  }

  fileprivate func changeCoachPlan(_ change: (CoachPlans, SettledMember) throws -> Void) throws
    -> Repeatable<CoachPlanReport>
  {
    try writeMember { scope, member in
      try change(scope.coachPlans, member)
      return try scope.coachPlans.report(on: member)
    }
  }
}
