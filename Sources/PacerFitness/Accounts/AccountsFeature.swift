import PacerEngine
import PacerMembers
import PacerSystem

extension Feature {
  /// Who may sign in and how: passwords, codes, links, locks and sessions.
  static let accounts: Feature = .init(
    "Accounts", settings: [AccountSettings.self],
    tables: [
      OwnedTable(
        "pacer_accounts", secret: ["password_hash"],
        anonymised: .changed("password_hash = NULL, temporary_until = NULL, imported_digest = NULL")
      ),
      OwnedTable("pacer_attempts", personal: ["client"]),
      OwnedTable("pacer_lockouts"),
      OwnedTable("pacer_tokens", personal: ["address"]),
      OwnedTable("pacer_sessions", personal: ["device", "client"]),
      OwnedTable("pacer_sign_ins", personal: ["device", "client"], speaksForOwner: true),
      OwnedTable("pacer_identities", speaksForOwner: true, anonymised: .deleted),
      OwnedTable("pacer_security_scans", []),
      OwnedTable("pacer_suspicions", []),
    ],
    retention: [RetentionPolicy("SignIns", days: 397, table: "pacer_sign_ins", by: "at")],
    rules: [.lockoutExpiry, .sessionExpiry, .sessionCleanup, .tokenCleanup, .attemptCleanup],
    jobs: [{ BuiltInJob(SecurityScan($0, delivery: $1)) }],
    fields: [.passwordHash],
    events: [
      EventKind(
        "account.address_changed", "The new {kind} was proved, and took the old one's place."),
      EventKind(
        "account.address_requested",
        "A change of {kind} was asked for, and waits for its link or code."),
      EventKind("account.claimed", "What an unproved sign-up had left on the account was cleared."),
      EventKind("account.code_requested", "A sign-in code was asked for, by {channel}."),
      EventKind("account.invited", "An invitation was issued."),
      EventKind(
        "account.locked",
        "Locked out until {locked_until}, after {failures} failed sign-ins by {method}."),
      EventKind("account.reinstated", "Staff lifted the suspension."),
      EventKind("account.suspended", "Staff suspended the account."),
      EventKind(
        "account.unlocked", job: "lockout-expiry",
        "The lock on signing in by {method} ended ({reason})."),
      EventKind("account.verified", "The address was verified."),
      EventKind("password.changed", "The password was changed, by {by}."),
      EventKind("password.reset_requested", "A password reset was asked for."),
      EventKind("session.expired", job: "session-expiry", "A session ended, after being idle."),
      EventKind(
        "session.refresh_reused", "An old refresh token was used again, so its session was revoked."
      ),
      EventKind(
        "token.expired", job: "token-cleanup",
        "The {purpose} link or code was deleted ({reason})."),
      EventKind("security.suspicious", job: "security-scan", "Many sign-ins failed ({reason})."),
    ],
    notices: [
      Notice.accountLocked, Notice.passwordReset, Notice.passwordChanged, Notice.welcome,
      Notice.verifyAddress, Notice.accountSuspension,
      Notice.verifyPhone, Notice.addressChange, Notice.signInCode,
    ],
    report: [ReportSection("account") { try $1.accounts.report(on: $0) }],
    summary: { try $2.accounts.summary(of: $0, in: $1) },
    hooks: [
      .on(MemberCreated.self) { created, scope in
        if let hash = created.fields.passwordHash {
          try scope.accounts.adopt(hash, for: created.member.key)
        }
      },
      .on(MemberWillUpdate.self) { try $1.accounts.claim($0.member, ifNamedBy: $0.fields) },
      .on(MemberUpdated.self) { update, scope in
        let (fields, member): (MemberFields, MemberKey) = (update.fields, update.member.key)
        let isChanged: Bool =
          try fields.passwordHash.map { try scope.accounts.adopt($0, for: member) }
          ?? (fields.cleared.contains(.passwordHash) && scope.accounts.removePassword(of: member))
        if isChanged { try scope.accounts.voidCredentials(of: member) }
      },
      .answering(WouldUpdateChange.self) {
        try $1.accounts.isClaimed($0.member, by: $0.fields)
          || $1.accounts.isNew($0.fields.passwordHash, for: $0.member.key)
          || $0.fields.cleared.contains(.passwordHash)
            && $1.accounts.hasPassword($0.member.key)
      },
      .answering(LinkWanted.self) { try $1.accounts.sendAfresh($0) },
      .answering(IsUnverified.self) { try $1.accounts.isUnverified($0.member) },
      .on(AddressWanted.self) { try $1.accounts.evictUnproved(from: $0.address, for: $0.newcomer) },
      .on(ContactReplaced.self) {
        try $1.accounts.voidCredentials(of: $0.member, sparing: $0.session)
      },
      .on(RoleChanged.self) { try $1.accounts.voidCredentials(of: $0.member) },
      .on(MemberDeleted.self) { try $1.accounts.voidCredentials(of: $0.member) },
    ])
}

extension MemberField {
  static let passwordHash: MemberField = .init(
    "password_hash",
    or: [
      "bcrypt hash", "encrypted password", "password digest", "hashed password", "password",
    ], likeness: .byLooks { $0.contains("$") && $0.utf8.count > 40 || $0.hasPrefix("!") },
    isClearable: true,
    .text { fields, text in
      // Django's mark for an account that has no password.
      guard !text.hasPrefix("!") else { return }
      fields.passwordHash = try PasswordHash(parsing: text)
    })
}

extension MemberFields {
  package var passwordHash: PasswordHash? {
    get { self[PasswordHash.self] }
    set { self[PasswordHash.self] = newValue }
  }
}
