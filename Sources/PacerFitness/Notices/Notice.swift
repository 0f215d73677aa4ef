import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// A kind of message to members, and how to tell at send time that it is still true.
package struct Notice: Sendable {
  package let kind: MessageKind
  /// Whether it goes out even in quiet hours, because the member chose its time or is expected.
  let isTimely: Bool
  /// Whether it ignores preferences too. Bulk invitations do, without going before security mail.
  let isEssential: Bool
  let isStillTrue: @Sendable (_ values: JSON, Member, Scope) throws -> Bool

  package static let all: [Notice] = [
    .guardianConsent,
    .accountLocked,
    .passwordReset,
    .passwordChanged,
    .welcome,
    .verifyAddress,
    .verifyPhone,
    .addressChange,
    .signInCode,
    .ratingPrompt,
    .nutritionExpiring,
    .nutritionPublished,
    .workoutReminder,
    .mealReminder,
    .weeklySummary,
    .subscriptionChanged,
    .subscriptionEnding,
    .bookingUpdate,
    .bookingReminder,
    .bookingShortened,
    .messageQuotaWarning,
    .callQuotaWarning,
    .planRefreshed,
    .planPublished,
    .planFlagged,
    .planCarriedOn,
  ]

  init(
    _ kind: MessageKind, isTimely: Bool = false, isEssential: Bool = false,
    isStillTrue: @escaping @Sendable (JSON, Member, Scope) throws -> Bool = { _, _, _ in true }
  ) {
    self.kind = kind
    self.isTimely = isTimely
    self.isEssential = isEssential || kind.isSecurity
    self.isStillTrue = isStillTrue
  }

  static func named(_ name: String) -> Notice? { all.first { $0.kind.name == name } }
}
