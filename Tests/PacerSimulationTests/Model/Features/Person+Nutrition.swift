import PacerFitness
import PacerMembers
import PacerTime

extension Person {
  struct Nutrition {
    /// Nil is lasting.
    var windowEnd: Instant?
  }

  /// The end of the window, or of an unlock that outlasts it.
  var endOfNutrition: Instant? {
    nutrition?.windowEnd.map { max($0, endOfUnlock("nutrition") ?? $0) }
  }

  mutating func generateNutrition(at now: Instant) {
    nutrition = Nutrition(windowEnd: tier == 0 ? now + .days(7) : nil)
    scheduleLock(at: now)
    emit("nutrition.generated", at: now)
    showLife(at: now)
  }

  /// The lock follows whatever `change` does to the window or to an unlock.
  mutating func adjustNutrition(at time: Instant, _ change: (inout Person) -> Void) {
    let before: Instant = endOfNutrition ?? .latest
    change(&self)
    let after: Instant = endOfNutrition ?? .latest
    guard after != before else { return }
    scheduleLock(at: time)
    if before <= time, after > time { emit("nutrition.unlocked", at: time) }
  }

  mutating func warnOfLock(at time: Instant) {
    let end: Instant? = endOfNutrition
    emit("nutrition.expiring", at: time)
    tell(Notice(kind: "nutrition-expiring", expiresAt: end) { $0.endOfNutrition == end })
  }

  private mutating func scheduleLock(at time: Instant) {
    due[.nutritionLock] = endOfNutrition
    due[.nutritionWarning] = endOfNutrition.flatMap { $0 - .days(1) > time ? $0 - .days(1) : nil }
  }
}
