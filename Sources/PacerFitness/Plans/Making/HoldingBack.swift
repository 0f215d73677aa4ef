import PacerSystem

/// Who is given less than they ask for, and how much less.
struct HoldingBack: Sendable {
  let mostDays: Int
  let maximumLevel: Int
  private let adultAge: Int
  private let olderAge: Int
  private let lowMassIndex: BodyMassIndex
  private let highMassIndex: BodyMassIndex
  private let mostSets: Int
  private let fewestReps: Int

  init(_ section: SettingsSection) throws {
    adultAge = try section.value("AdultAge", default: 18, in: 13...25)
    olderAge = try section.value("HoldBackOverAge", default: 65, in: 40...120)
    lowMassIndex = try section.value("HoldBackUnderBMI", default: 18.5, in: 15.0...22.0)
    highMassIndex = try section.value("HoldBackOverBMI", default: 35.0, in: 25.0...60.0)
    mostDays = try section.value("HeldBackDays", default: 3, in: Intake.dayCounts)
    mostSets = try section.value("HeldBackSets", default: 2, in: 1...10)
    fewestReps = try section.value("HeldBackReps", default: 10, in: 1...30)
    maximumLevel = try section.value("HeldBackLevel", default: 3, in: 0...50)
  }

  /// Empty for a member who is not held back.
  func reasons(for physique: Physique, _ experience: Experience?) -> [FlagReason] {
    // The limits of the index are for adults: a healthy child is often below them.
    guard !physique.isYounger(than: adultAge) else { return [.minor] }
    // The first intake does not ask for experience, so none is assumed.
    let isBeginner: Bool = experience ?? .beginner == .beginner
    var reasons: [FlagReason] = []
    if isBeginner, physique.isOlder(than: olderAge) { reasons.append(.olderBeginner) }
    if isBeginner, physique.isHeavier(than: highMassIndex) { reasons.append(.highBMIBeginner) }
    if physique.isLighter(than: lowMassIndex) { reasons.append(.underweight) }
    return reasons
  }

  func restraint(for reasons: [FlagReason], _ physique: Physique) -> Restraint? {
    guard !reasons.isEmpty else { return nil }
    return Restraint(
      mostDays: mostDays, mostSets: mostSets, fewestReps: fewestReps,
      // Jumping is good for children, unless they are very heavy.
      allowsImpact: reasons == [.minor] && !physique.isHeavier(than: highMassIndex))
  }
}

/// The limits on the workouts of one member who is held back.
struct Restraint: Hashable, Sendable {
  let mostDays: Int
  let mostSets: Int
  /// With a weight. A weight that can be lifted this often is not a heavy one.
  let fewestReps: Int
  let allowsImpact: Bool

  func allows(_ exercise: Exercise) -> Bool {
    !exercise.equipment.needsTechnique && !exercise.marks.contains(.demanding)
      && (allowsImpact || !exercise.marks.contains(.impact))
  }

  func limit(_ entry: Prescription) -> Prescription {
    var limited: Prescription = entry
    limited.sets = min(entry.sets, mostSets)
    if case .reps(let reps) = entry.effort, entry.exercise.equipment.isWeighted,
      reps.lowerBound < fewestReps
    {
      limited.effort = .reps(fewestReps...max(reps.upperBound, fewestReps + 2))
    }
    return limited
  }

  /// Spread over the week. Only a starter template can have too many, since a customised one is
  /// chosen by its number of days.
  func limit(_ week: [PlanTemplate.Workout]) -> [PlanTemplate.Workout] {
    guard week.count > mostDays else { return week }
    return (0..<mostDays).map { week[$0 * (week.count - 1) / (mostDays - 1)] }
  }
}
