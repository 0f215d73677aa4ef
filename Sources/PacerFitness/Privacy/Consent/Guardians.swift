import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// What a member says of their age.
package struct StatedAge: Sendable {
  let birthDate: CivilDate
  let region: Region?
  let guardian: EmailAddress?

  package init(birthDate: CivilDate, region: Region?, guardian: EmailAddress?) {
    self.birthDate = birthDate
    self.region = region
    self.guardian = guardian
  }

  func check(ownEmail: EmailAddress?, at now: Instant) throws {
    guard birthDate.year >= 1900, birthDate <= Zone.utc.date(at: now) else {
      throw Failure.input("birth_date is not between 1900 and today", remedy: "Check the year.")
    }
    guard guardian == nil || guardian?.mailbox != ownEmail?.mailbox else {
      throw Failure.input("guardian_email is the member's own", remedy: "Give the guardian's.")
    }
  }
}

/// Keeps a minor inactive until a guardian consents.
package struct Guardians: Feature {
  let scope: Scope

  /// Mails the guardian, if one is needed and named. Only a key may correct an earlier statement.
  package func state(_ age: StatedAge, of member: Member, mayCorrect: Bool) throws {
    guard member.status != .deleted else { throw Refusal.memberDeleted }
    try age.check(ownEmail: member.email, at: now)
    guard try mayCorrect || !db.exists("SELECT 1 FROM pacer_ages WHERE member = \(member.key)")
    else { throw Refusal(.conflict, "age_already_given", "ask support to correct a birth date") }
    let hasConsent: Bool = try db.exists(
      "SELECT 1 FROM pacer_consents WHERE member = \(member.key) AND given_by = 'guardian'")
    let ofAgeAt: Instant = comingOfAge(age)
    let waits: Bool = now < ofAgeAt && !hasConsent
    try db.run(
      """
      REPLACE INTO pacer_ages (member, birth_date, region, guardian_email, of_age_at)
      VALUES (\(member.key), \(age.birthDate.description), \(age.region?.code),
        \(now < ofAgeAt ? age.guardian : nil), \(waits ? ofAgeAt : nil))
      """)
    guard waits else { return try activate(member.key, because: "of_age", at: now) }
    if member.status == .active {
      try db.run("UPDATE pacer_members SET status = 'inactive' WHERE key = \(member.key)")
      _ = try scope.sessions.end(where: "member = \(member.key)")
      try db.events.record(
        "account.deactivated", member: member.key, dueAt: now, ["of_age_at": ofAgeAt])
    }
    try scope.tokens.void(.guardian, of: member.key)
    if let guardian = age.guardian { try ask(guardian, about: member) }
  }

  /// Whose link this is. Looking does not use it up.
  package func ward(of secret: Secret) throws -> Member {
    try scope.members.get(scope.tokens.find(secret, for: [.guardian]).member)
  }

  package func consent(with secret: Secret) throws {
    let token: Token = try scope.tokens.find(secret, for: [.guardian])
    try scope.tokens.spend(token)
    try consent(for: scope.settled(token.member), version: nil, by: "guardian")
  }

  /// For consent that the app gathered in its own way.
  package func consent(for member: Member, version: Consents.Label?, by actor: Actor) throws {
    guard member.status != .deleted else { throw Refusal.memberDeleted }
    let version: String = version?.text ?? settings.privacy.termsVersion
    try scope.consents.record("terms", version: version, of: member.key, by: .guardian)
    try db.audit.record("guardian.consent", on: "member", by: actor, member: member.key)
    try activate(member.key, because: "guardian", at: now)
  }

  func activate(_ member: MemberKey, because reason: String, at time: Instant) throws {
    try db.run("UPDATE pacer_ages SET of_age_at = NULL WHERE member = \(member)")
    let changed: Int = try db.run(
      "UPDATE pacer_members SET status = 'active' WHERE key = \(member) AND status = 'inactive'")
    guard changed > 0 else { return }
    try scope.tokens.void(.guardian, of: member)
    try db.events.record("account.activated", member: member, dueAt: time, ["reason": reason])
  }

  /// At noon UTC the birthday has begun in every zone, so no change of zone can bring it forward.
  /// A birthday on 29 February falls on 1 March in other years.
  private func comingOfAge(_ age: StatedAge) -> Instant {
    let born: CivilDate = age.birthDate
    let years: Int = settings.privacy.consentAge(in: age.region)
    let birthday: CivilDate = born.adding(months: 12 * years, onDay: 1).adding(days: born.day - 1)
    return Zone.utc.startOfDay(birthday) + .hours(12)
  }

  private func ask(_ guardian: EmailAddress, about member: Member) throws {
    let (token, secret): (Token, Secret) = try scope.tokens.issue(
      .guardian, to: member.key, at: guardian.description, lasting: settings.accounts.inviteLinkLife
    )
    let link: Secret = Secret("\(settings.accounts.linkBase)/guardian?token=\(secret.revealed)")
    let values: JSON = [
      "token_key": token.key, "expires_at": token.expiresAt,
      "ward": member.firstAddress,
    ]
    let message: Message = Message(
      Notice.guardianConsent.kind, to: member.key, address: guardian.description, values: values,
      secrets: ["link": link], expiresAt: token.expiresAt)
    try Outbox(key: scope.app.key).queue(message, in: db)
  }
}

/// Ends the wait for a guardian when none is needed any more.
struct ComingOfAge: Rule {
  let job: JobName = "coming-of-age"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_ages", column: "of_age_at")
  let rank: Int? = Rank.rest
  let explanation: String = "The member comes of age, and no longer needs a guardian's consent."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    try scope.guardians.activate(
      MemberKey(rawValue: deadline.item), because: "of_age", at: deadline.dueAt)
  }
}

extension Notice {
  static let guardianConsent: Notice = Notice(MessageKind("guardian-consent"), isEssential: true) {
    values, _, scope in try scope.tokens.isLive(Key(parsing: values["token_key"].plainText))
  }
}

extension Member {
  func requireConsent() throws {
    guard status == .inactive else { return }
    throw Refusal(.forbidden, "guardian_consent_required", "a guardian has yet to consent")
  }
}

extension Scope {
  package var guardians: Guardians { Guardians(scope: self) }
}
