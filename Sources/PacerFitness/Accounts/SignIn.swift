import PacerDelivery
import PacerMembers
import PacerStore
import PacerSystem

extension Fitness {
  /// Returns the member, or throws a `Refusal` once the failure has been counted.
  package func signIn(
    _ email: EmailAddress, password: Secret, from client: String? = nil, in store: Store
  ) throws -> Member {
    try signIn(email.description, password: password, from: client, in: store) { $1 }
  }

  /// Signs in with whatever was typed. The session is in the same commit as the verdict, so no
  /// reset can come between them.
  package func openSession(email: String, password: Secret, on device: Device, in store: Store)
    throws -> SessionGrant
  {
    try signIn(email, password: password, from: device.client, in: store) { scope, member in
      try scope.sessions.open(for: member, by: .password, on: device)
    }
  }

  /// The hash is checked between two transactions. The verdict is given only in the second, under
  /// the write lock, so guesses made in parallel learn no more than guesses made in turn.
  func signIn<Value>(
    _ email: String, password: Secret, from client: String?, in store: Store,
    admit: (Scope, Member) throws -> Value
  ) throws -> Value {
    let rules: PasswordRules = settings.accounts.passwords
    while true {
      let (checked, cost): (Credential, CostliestHashes) = try read(from: store) {
        (try $0.accounts.credential(for: email), try $0.accounts.costliestHashes())
      }
      let match: Secret? = try rules.match(password, against: checked.hash, costliest: cost)
      let upgrade: PasswordHash? = try match.flatMap {
        try rules.upgrade(of: checked.hash, for: $0)
      }
      let verdict: Result<Value, Refusal>? = try write(to: store) { scope in
        // A password that changed in the meantime has to be checked afresh.
        guard try scope.accounts.credential(for: email) == checked else { return nil }
        guard match != nil, let member = checked.claimant.member else {
          let lock: Lockout? = try scope.accounts.recordFailure(of: checked.claimant, from: client)
          return .failure(
            Refusal(
              .unauthenticated, "invalid_credentials", "the email or the password is wrong",
              details: lock?.details ?? [:]))
        }
        if let upgrade, try !scope.accounts.hasTemporaryPassword(member) {
          try scope.accounts.store(upgrade, for: member)
        }
        return .success(try admit(scope, scope.accounts.recordSuccess(of: member)))
      }
      if let verdict { return try verdict.get() }
    }
  }
}

private struct Credential: Equatable {
  let claimant: Claimant
  let hash: PasswordHash?

  static func == (left: Credential, right: Credential) -> Bool {
    left.claimant == right.claimant && left.hash?.text == right.hash?.text
  }
}

extension Accounts {
  /// Refuses while a lock is in force.
  fileprivate func credential(for typed: String) throws -> Credential {
    // Text that is no address fails and locks like an address that is nobody's.
    let email: EmailAddress? = try? EmailAddress(parsing: typed)
    var claimant: Claimant =
      try email.map { try self.claimant($0) } ?? Claimant(stranger: typed, key: scope.app.key)
    if let email, let member = claimant.member, try awaitsProof(member) {
      claimant = stranger(email)
    }
    if let lock = try lock(on: claimant) { throw lock.refusal }
    return Credential(claimant: claimant, hash: try claimant.member.flatMap(passwordHash))
  }
}
