import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerSystem

/// Suspensions, and what is stuck: suppressed addresses, and set-aside and rejected rows.
enum DeskEndpoints {
  static let all: [Endpoint] = suspensions + suppressions + rows

  private static let suspensions: [Endpoint] = [
    Endpoint(
      "suspendMember", .put, "/v1/admin/members/{id}/suspension",
      "Sign a member out, and keep them out", access: .admin, act: .control,
      body: [.text("reason", "Why, for the audit log").required]
    ) { exchange in
      try exchange.writeMember { scope, member in
        try scope.accounts.suspend(
          member.key, because: exchange.required("reason"), by: exchange.actor)
        return try scope.members.profile(of: member)
      }
    },
    Endpoint(
      "unsuspendMember", .delete, "/v1/admin/members/{id}/suspension", "Lift a suspension",
      access: .admin, act: .control
    ) { exchange in
      try exchange.writeMember { scope, member in
        try scope.accounts.liftSuspension(of: member.key, by: exchange.actor)
        return try scope.members.profile(of: member)
      }
    },
  ]

  private static let address: [Parameter] = [
    .text("address", "An email or a phone").required,
    .choice("channel", Channel.self, "email or sms by default, as suits the address"),
  ]

  private static let suppressions: [Endpoint] = [
    Endpoint(
      "listSuppressions", .get, "/v1/admin/suppressions",
      "Addresses to which nothing is sent, newest first", access: .admin,
      query: Parameter.paging + [.member, .text("address", "Only this email or phone")]
    ) { exchange in
      let member: MemberKey? = try exchange.memberKey(in: "member")
      let typed: String? = try exchange.value("address")
      let address: String? = try typed.map { try Channel(suiting: $0).address(from: $0) }
      return try exchange.pageByCount { count, limit in
        try exchange.store.read {
          try $0.suppressions.list(subject: member, address: address, skipping: count, limit: limit)
        }
      }
    },
    Endpoint(
      "addSuppression", .post, "/v1/admin/suppressions", "Send nothing more to an address",
      access: .admin, body: address
    ) { try setSuppressed(true, by: $0) },
    Endpoint(
      "removeSuppression", .post, "/v1/admin/suppressions/remove", "Send to an address again",
      access: .admin, body: address
    ) { try setSuppressed(false, by: $0) },
  ]

  private static let rows: [Endpoint] = [
    Endpoint(
      "listSetAside", .get, "/v1/admin/set-aside",
      "Rows that jobs could not settle; running the job tries them again", access: .admin,
      query: Parameter.paging
    ) { exchange in
      try exchange.pageByCount { count, limit in
        try exchange.store.read { try $0.setAside.list(skipping: count, limit: limit) }
      }
    },
    Endpoint(
      "listRejected", .get, "/v1/admin/rejected", "Inbox rows that were rejected, oldest first",
      access: .admin, query: Parameter.paging
    ) { exchange in
      try exchange.page(by: \Arrivals.Entry.id) { cursor, limit in
        try exchange.store.read { try $0.arrivals.list(.rejected, after: cursor, limit: limit) }
      }
    },
    Endpoint(
      "retryRejected", .post, "/v1/admin/rejected/{row}/retry",
      "Let a rejected row be applied again", access: .admin
    ) { exchange in
      try exchange.write {
        try $0.db.arrivals.retry(exchange.named("row"), by: exchange.actor)
        return Accepted()
      }
    },
    Endpoint(
      "discardRejected", .delete, "/v1/admin/rejected/{row}", "Delete a rejected row",
      access: .admin
    ) { exchange in
      try exchange.write {
        try $0.db.arrivals.discard(exchange.named("row"), by: exchange.actor)
        return Changed()
      }
    },
  ]

  private static func setSuppressed(_ isSuppressed: Bool, by exchange: Exchange) throws
    -> Repeatable<SuppressionChange>
  {
    try exchange.write {
      try $0.deliveryDesk.setSuppressed(
        isSuppressed, exchange.required("address"), on: exchange.value("channel"),
        by: exchange.actor, as: exchange.authority)
    }
  }
}
