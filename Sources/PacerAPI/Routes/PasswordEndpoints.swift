import PacerDelivery
import PacerFitness
import PacerSystem

enum PasswordEndpoints {
  private static let newPassword: [Parameter] = [
    .text("password", "The new password").required,
    .text("confirmation", "The same, typed again").required,
  ]

  static let all: [Endpoint] = [
    Endpoint(
      "requestPasswordReset", .post, "/v1/auth/forgot", "Ask for a link that resets a password",
      access: .anyone,
      body: [.text("email", "The member's address").required], status: 202
    ) { exchange in
      try exchange.write { scope in
        // Text that is no address gets the reply of an address that is nobody's.
        if let email = try? EmailAddress(parsing: exchange.required("email")) {
          try scope.accounts.requestReset(for: email, from: exchange.client)
        }
        return Accepted()
      }
    },
    Endpoint(
      "resetPassword", .post, "/v1/auth/reset", "Set a password with the token of a mailed link",
      access: .anyone,
      body: [.text("token", "From the link").required] + newPassword, workload: .hashing
    ) { exchange in
      try exchange.fitness.completeReset(
        token: exchange.secret("token"), password: exchange.secret("password"),
        confirmation: exchange.secret("confirmation"), in: exchange.store)
      return Changed()
    },
    Endpoint(
      "changePassword", .post, "/v1/auth/password", "Change the password, just after signing in",
      access: .session,
      body: newPassword, workload: .hashing, traits: .takesTemporaryPassword
    ) { exchange in
      try exchange.fitness.changePassword(
        of: exchange.session, to: exchange.secret("password"),
        confirmation: exchange.secret("confirmation"), in: exchange.store)
      return Changed()
    },
    Endpoint(
      "issueTemporaryPassword", .post, "/v1/admin/members/{id}/temporary-password",
      "Issue a password that must be changed at sign-in", access: .admin, workload: .hashing
    ) { exchange in
      try exchange.fitness.issueTemporaryPassword(
        to: exchange.member, by: exchange.actor, in: exchange.store)
    },
    Endpoint(
      "unlockMember", .post, "/v1/admin/members/{id}/unlock", "End a lockout", access: .admin
    ) { exchange in
      try exchange.write {
        Unlocked(wasLocked: try $0.accounts.unlock(exchange.member, by: exchange.actor))
      }
    },
  ]
}
