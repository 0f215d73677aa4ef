import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

enum RatingEndpoints {
  static let all: [Endpoint] = occasions + ratings

  private static let circumstances: [Parameter] = [
    .text("coach", "The coach's id; the member's own coach by default"),
    .time("at", "When it happened; now by default"),
  ]

  /// Only the backend reports these, or a member could invent occasions to rate any coach.
  private static let occasions: [Endpoint] = [
    Endpoint(
      "noteChat", .post, "/v1/members/{id}/chat-activity",
      "Note a chat message in either direction",
      access: .service, body: circumstances
    ) { exchange in
      try exchange.writeMember { scope, member in
        let coach: MemberKey = try scope.members.coach(named: exchange.value("coach"), orOf: member)
        try scope.ratings.noteChat(of: member.key, with: coach, at: exchange.value("at"))
        return Noted()
      }
    },
    Endpoint(
      "completeCall", .post, "/v1/members/{id}/completed-calls",
      "Note a completed call, and ask for a rating",
      access: .service,
      body: [Parameter.text("call", "Your id for the call; it is asked about once").required]
        + circumstances, traits: .idempotent
    ) { exchange in
      try exchange.writeMember { scope, member in
        let coach: MemberKey = try scope.members.coach(named: exchange.value("coach"), orOf: member)
        let prompt: PromptKey? = try scope.ratings.completeCall(
          exchange.required("call"), of: member.key, with: coach, at: exchange.value("at"))
        return CompletedCall(prompt: prompt)
      }
    },
  ]

  private static let ratings: [Endpoint] = [
    Endpoint(
      "submitRating", .post, "/v1/members/{id}/ratings", "Answer a rating prompt", access: .member,
      body: [
        .integer("prompt", in: 1...Int.max, "The id of an open prompt").required,
        .integer("stars", in: Ratings.stars, "The rating").required,
        .text("comment", "Seen only by admins and the support desk"),
      ], status: 201, traits: .idempotent
    ) { exchange in
      let (prompt, stars): (PromptKey, Int) = (
        try exchange.required("prompt"), try exchange.required("stars")
      )
      return try exchange.write { scope in
        try scope.ratings.submit(
          stars, comment: exchange.json("comment").string, to: prompt, by: exchange.member)
        return GivenRating(id: prompt, stars: stars)
      }
    },
    Endpoint(
      "getRatingSummary", .get, "/v1/members/{id}/rating-summary",
      "A coach's own count and average", access: .member
    ) {
      try $0.readMember { try $0.ratings.summary(for: $1.key) }
    },
    Endpoint(
      "listRatings", .get, "/v1/admin/ratings", "All ratings, hidden ones included", access: .admin,
      query: Parameter.paging + [.member, .text("coach", "Only this coach, by id")]
    ) { exchange in
      let (coach, member): (MemberKey?, MemberKey?) = (
        try exchange.memberKey(in: "coach"), try exchange.memberKey(in: "member")
      )
      return try exchange.page(by: \Rating.id) { cursor, limit in
        try exchange.read {
          try $0.ratings.page(before: cursor, coach: coach, member: member, limit: limit)
        }
      }
    },
    Endpoint(
      "hideRating", .post, "/v1/admin/ratings/{rating}/hide",
      "Leave a rating out of its coach's figures",
      access: .admin,
      body: [.text("reason", "Why, for the audit log").required]
    ) { exchange in
      try exchange.write {
        try $0.ratings.hide(
          exchange.named("rating"), because: exchange.required("reason"), by: exchange.actor)
      }
    },
  ]
}

private struct CompletedCall: Record {
  /// Nil if the call was asked about before, or prompts are off.
  let prompt: PromptKey?
}

private struct GivenRating: Record {
  let id: PromptKey
  let stars: Int
}
