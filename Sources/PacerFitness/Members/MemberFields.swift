import PacerDelivery
import PacerSystem
import PacerTime

/// What an import row, a request or the app says about a member. Nil leaves a field as it is.
package struct MemberFields: Sendable {
  package var id: MemberID?
  package var email: EmailAddress?
  package var phone: PhoneNumber?
  package var name: String?
  package var zone: Zone?
  package var language: Language?
  package var role: Member.Role?
  package var coach: MemberID?
  package var tier: Tier?
  package var anchor: QuotaAnchor?
  package var anchorDay: Int?
  package var joined: LocalMoment?
  package var renews: LocalMoment?
  package var intake: Intake = Intake()
  package var passwordHash: PasswordHash?

  package init() {}
}

/// An exact instant, or a date or time that means the member's own.
package enum LocalMoment: Sendable, Equatable {
  case exact(Instant)
  case local(CivilTime)

  package func instant(in zone: Zone) -> Instant {
    switch self {
    case .exact(let instant): instant
    case .local(let time): zone.instant(of: time)
    }
  }
}
