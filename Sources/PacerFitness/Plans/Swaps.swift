import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// A member's swaps and their coach's locks. Both belong to a slot and are kept apart from any
/// plan, so they outlast a refresh. A `day` of nil stands for every day that has the slot.
package struct Swaps: Operations {
  package let scope: Scope

  package static let days: ClosedRange<Int> = 1...PlanTemplate.daysInWeek

  /// What the slot may be swapped for: exercises of its category that suit the member, and that
  /// are not in the same workout already.
  package func alternatives(for slot: String, on day: Int?, of member: SettledMember) throws
    -> [Alternative]
  {
    let place: Place = try place(slot, on: day, of: member)
    return try options(at: place, for: member).map { exercise in
      Alternative(
        exercise: try scope.plans.listing(of: exercise),
        alsoOnDays: place.week.filter { $0.exercises.contains { $0.entry.id == exercise.id } }
          .map(\.day))
    }
  }

  package func swap(_ slot: String, on day: Int?, for id: String, of member: SettledMember) throws {
    let place: Place = try place(slot, on: day, of: member)
    try refuseLocked(place.first)
    let wanted: Exercise = try settings.planLibrary.collection().catalogue.exercise(id)
    guard !place.isFilled(by: wanted) else { return }
    let allowed: [String] = try options(at: place, for: member).map(\.id)
    guard allowed.contains(wanted.id) else {
      throw Refusal(
        .invalid, "swap_not_allowed",
        "\(wanted.id.quoted) is of another category, unsuitable, or already in that workout",
        details: ["alternatives": allowed])
    }
    try set(slot, on: day, to: wanted.id, of: member)
  }

  package func revert(_ slot: String, on day: Int?, of member: SettledMember) throws {
    try refuseLocked(place(slot, on: day, of: member).first)
    try set(slot, on: day, to: slot, of: member)
  }

  /// A locked slot stays as it is, swapped or not, unless an injury rules its exercise out.
  package func lock(_ slot: String, _ isLocked: Bool, of member: SettledMember, by actor: Actor)
    throws
  {
    guard try place(slot, on: nil, of: member).first.locked != isLocked else { return }
    try db.run(
      """
      INSERT INTO pacer_plan_slots (member, slot, locked)
      VALUES (\(member.key), \(slot), \(isLocked))
      ON CONFLICT DO UPDATE SET locked = excluded.locked
      """)
    try db.audit.record(
      isLocked ? "plan.lock" : "plan.unlock", on: slot, by: actor, about: member.key)
    try scope.plans.align(member)
  }

  func choices(of member: MemberKey) throws -> SlotChoices {
    var choices = SlotChoices()
    try db.each("SELECT slot, swap, locked FROM pacer_plan_slots WHERE member = \(member)") { row in
      let slot: String = try row["slot"]
      choices.swaps[slot] = try row["swap"] as String?
      if try row["locked"] { choices.locks.insert(slot) }
    }
    try db.each("SELECT slot, day, swap FROM pacer_plan_day_swaps WHERE member = \(member)") {
      row in
      let (day, slot): (Int, String) = (try row["day"], try row["slot"])
      choices.daySwaps[day, default: [:]][slot] = try row["swap"] as String
    }
    return choices
  }

  func revertAll(of member: MemberKey) throws {
    try db.run("UPDATE pacer_plan_slots SET swap = NULL WHERE member = \(member)")
    try db.run("DELETE FROM pacer_plan_day_swaps WHERE member = \(member)")
  }

  private func set(_ slot: String, on day: Int?, to id: String, of member: Member) throws {
    if let day {
      try db.run(
        """
        REPLACE INTO pacer_plan_day_swaps (member, slot, day, swap)
        VALUES (\(member.key), \(slot), \(day), \(id))
        """)
    } else {
      let swap: String? = id == slot ? nil : id
      try db.run("DELETE FROM pacer_plan_day_swaps WHERE member = \(member.key) AND slot = \(slot)")
      try db.run(
        """
        INSERT INTO pacer_plan_slots (member, slot, swap) VALUES (\(member.key), \(slot), \(swap))
        ON CONFLICT DO UPDATE SET swap = excluded.swap
        """)
    }
    try scope.plans.align(member)
  }

  private func options(at place: Place, for member: Member) throws -> [Exercise] {
    let trainee: Trainee = try scope.plans.trainee(member)
    let shown: ExerciseEntry = place.first.entry
    let taken: [String] = place.entries.filter { $0.slot != place.first.slot }
      .flatMap { [$0.entry.id, $0.slot] }
    return try settings.planLibrary.collection().catalogue.exercises.filter {
      $0.muscle == shown.muscle && $0.equipment == shown.equipment && trainee.mayDo($0)
        && !taken.contains($0.id) && !place.isFilled(by: $0)
    }
  }

  private func place(_ slot: String, on day: Int?, of member: Member) throws -> Place {
    guard let plan = try scope.plans.latest(of: member.key) else { throw Plans.noPlan }
    let week: [PlannedWorkout] = try scope.plans.contents(of: plan).workouts
    let entries: [PlannedExercise] = week.filter { workout in
      workout.day == day ?? workout.day && workout.exercises.contains { $0.slot == slot }
    }.flatMap(\.exercises)
    guard let first = entries.first(where: { $0.slot == slot }) else {
      throw Refusal(
        .missing, "slot_not_found",
        "the plan has no slot \(slot.quoted)" + (day.map { " on day \($0)" } ?? ""))
    }
    return Place(first: first, entries: entries, week: week)
  }

  private func refuseLocked(_ entry: PlannedExercise) throws {
    guard entry.locked else { return }
    throw Refusal(.conflict, "exercise_locked", "the coach has locked this exercise")
  }
}

/// A slot of the running plan, on the days that a request is about.
private struct Place {
  /// What fills it on the first of them.
  let first: PlannedExercise
  /// All the exercises of those days.
  let entries: [PlannedExercise]
  let week: [PlannedWorkout]

  /// On every one of those days.
  func isFilled(by exercise: Exercise) -> Bool {
    entries.allSatisfy { $0.slot != first.slot || $0.entry.id == exercise.id }
  }
}

extension Scope {
  package var swaps: Swaps { Swaps(scope: self) }
}
