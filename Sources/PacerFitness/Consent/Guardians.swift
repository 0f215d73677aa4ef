import PacerDelivery
import PacerEngine
import PacerMembers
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

/// A birth date was given or corrected.
struct AgeStated {
  let member: MemberKey
}

/// Keeps a minor inactive until a guardian consents.
package struct Guardians: Operations {
  package let scope: Scope

  /// Records the member's age, and mails the guardian if one is needed and named. An earlier
  /// statement is replaced only with `mayCorrect`, which is for callers with an API key.
  package func state(_ age: StatedAge, of member: SettledMember, mayCorrect: Bool) throws {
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
    try scope.runHooks(on: AgeStated(member: member.key))
    guard waits else { return try activate(member.key, because: "of_age") }
    if member.status != .inactive {
      try scope.members.setActive(false, for: member.key)
      _ = try scope.sessions.end(where: "member = \(member.key)")
      try scope.record(
        "account.deactivated", about: member.key, ["of_age_at": ofAgeAt])
    }
    try scope.tokens.void(.guardian, of: member.key)
    if let guardian = age.guardian { try ask(guardian, about: member) }
  }

  func birthDate(of member: MemberKey) throws -> CivilDate? {
    try db.value("SELECT birth_date FROM pacer_ages WHERE member = \(member)")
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
  package func consent(for member: SettledMember, version: Consents.Label?, by actor: Actor) throws
  {
    guard member.status != .deleted else { throw Refusal.memberDeleted }
    let version: String = version?.text ?? settings.consent.termsVersion
    try scope.consents.record("terms", version: version, of: member.key, by: .guardian)
    try db.audit.record("guardian.consent", on: "member", by: actor, about: member.key)
    try activate(member.key, because: "guardian")
  }

  /// For a member whose deletion is undone, and who may still need a guardian.
  func resumeWait(for member: MemberKey) throws {
    guard
      try db.exists("SELECT 1 FROM pacer_ages WHERE member = \(member) AND of_age_at IS NOT NULL")
    else { return }
    try scope.members.setActive(false, for: member)
  }

  func activate(_ member: MemberKey, because reason: String) throws {
    try db.run("UPDATE pacer_ages SET of_age_at = NULL WHERE member = \(member)")
    guard try scope.members.setActive(true, for: member) else { return }
    try scope.tokens.void(.guardian, of: member)
    try scope.record("account.activated", about: member, ["reason": reason])
  }

  /// At noon UTC the birthday has begun in every zone, so no change of zone can bring it forward.
  /// A birthday on 29 February falls on 1 March in other years.
  private func comingOfAge(_ age: StatedAge) -> Instant {
    let born: CivilDate = age.birthDate
    let years: Int = settings.consent.consentAge(in: age.region)
    let birthday: CivilDate = born.adding(months: 12 * years, onDay: 1).adding(days: born.day - 1)
    return Zone.utc.startOfDay(birthday) + .hours(12)
  }

  private func ask(_ guardian: EmailAddress, about member: Member) throws {
    let (token, secret): (Token, Secret) = try scope.tokens.issue(
      .guardian, to: member.key, at: guardian.description, lasting: settings.accounts.inviteLinkLife
    )
    let link = Secret(settings.links.link(to: "guardian", token: secret.revealed))
    let values = TokenValues(
      details: ["expires_at": token.expiresAt, "ward": member.firstAddress], tokenKey: token.key)
    try scope.notify(
      member, of: .guardianConsent, values, secrets: ["link": link], address: guardian.description,
      expiresAt: token.expiresAt)
  }
}

extension Rule<Scope> {
  /// Ends the wait for a guardian when none is needed any more.
  static let comingOfAge: Rule = .init(
    job: "coming-of-age", table: "pacer_ages", column: "of_age_at", rank: .rest,
    "The member comes of age, and no longer needs a guardian's consent."
  ) { deadline, scope in
    try scope.guardians.activate(
      MemberKey(rawValue: deadline.item), because: "of_age")
  }
}

extension Notice<TokenValues> {
  static let guardianConsent: Notice = carryingToken(MessageKind("guardian-consent"))
}

extension Scope {
  package var guardians: Guardians { Guardians(scope: self) }
}
