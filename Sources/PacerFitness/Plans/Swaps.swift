import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// A member's swaps and their coach's locks. Both belong to a slot, on every day that has it, and
/// are kept apart from any plan, so they outlast a refresh.
package struct Swaps: Operations {
  package let scope: Scope

  /// What the slot may be swapped for: exercises of its category that suit the member, and that
  /// are not in the same workout already.
  package func alternatives(for slot: String, of member: SettledMember) throws -> [ExerciseListing]
  {
    try options(for: slot, of: member).map(ExerciseListing.init)
  }

  package func swap(_ slot: String, for id: String, of member: SettledMember) throws {
    let shown: PlannedExercise = try entry(slot, of: member)
    try refuseLocked(shown)
    let wanted: Exercise = try settings.planLibrary.collection().catalogue.exercise(id)
    guard wanted.id != shown.entry.id else { return }
    let allowed: [String] = try options(for: slot, of: member).map(\.id)
    guard allowed.contains(wanted.id) else {
      throw Refusal(
        .invalid, "swap_not_allowed",
        "\(wanted.id.quoted) is of another category, unsuitable, or already in that workout",
        details: ["alternatives": allowed])
    }
    try set(slot, to: wanted.id == slot ? nil : wanted.id, of: member)
  }

  package func revert(_ slot: String, of member: SettledMember) throws {
    try refuseLocked(entry(slot, of: member))
    try set(slot, to: nil, of: member)
  }

  /// A locked slot stays as it is, swapped or not, unless an injury rules its exercise out.
  package func lock(_ slot: String, _ isLocked: Bool, of member: SettledMember, by actor: Actor)
    throws
  {
    guard try entry(slot, of: member).locked != isLocked else { return }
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
    return choices
  }

  func revertAll(of member: MemberKey) throws {
    try db.run("UPDATE pacer_plan_slots SET swap = NULL WHERE member = \(member)")
  }

  private func set(_ slot: String, to swap: String?, of member: Member) throws {
    try db.run(
      """
      INSERT INTO pacer_plan_slots (member, slot, swap) VALUES (\(member.key), \(slot), \(swap))
      ON CONFLICT DO UPDATE SET swap = excluded.swap
      """)
    try scope.plans.align(member)
  }

  private func options(for slot: String, of member: Member) throws -> [Exercise] {
    let shown: PlannedExercise = try entry(slot, of: member)
    let intake: Intake = try scope.intakes.get(member.key)
    let taken: [String] = try workouts(with: slot, of: member).joined().flatMap {
      $0.slot == slot ? [shown.entry.id] : [$0.entry.id, $0.slot]
    }
    return try settings.planLibrary.collection().catalogue.exercises.filter {
      $0.muscle == shown.entry.muscle && $0.equipment == shown.entry.equipment
        && $0.suits(intake.injuries ?? [], at: intake.location ?? .gym) && !taken.contains($0.id)
    }
  }

  private func workouts(with slot: String, of member: Member) throws -> [[PlannedExercise]] {
    guard let plan = try scope.plans.latest(of: member.key) else { throw Plans.noPlan }
    return try scope.plans.contents(of: plan).workouts.map(\.exercises)
      .filter { entries in entries.contains { $0.slot == slot } }
  }

  private func entry(_ slot: String, of member: Member) throws -> PlannedExercise {
    let entries: [PlannedExercise] = try workouts(with: slot, of: member).first ?? []
    guard let entry = entries.first(where: { $0.slot == slot }) else {
      throw Refusal(.missing, "slot_not_found", "the plan has no slot \(slot.quoted)")
    }
    return entry
  }

  private func refuseLocked(_ entry: PlannedExercise) throws {
    guard entry.locked else { return }
    throw Refusal(.conflict, "exercise_locked", "the coach has locked this exercise")
  }
}

extension Scope {
  package var swaps: Swaps { Swaps(scope: self) }
}
