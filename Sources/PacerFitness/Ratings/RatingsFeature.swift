import PacerEngine
import PacerMembers

extension Feature {
  /// Asking members to rate a chat or a call, and what coaches see of that.
  static let ratings: Feature = .init(
    "Ratings", settings: [RatingSettings.self],
    tables: [
      OwnedTable(
        "pacer_ratings", [.history, .link("coach")], personal: ["stars", "comment"],
        anonymised: .changed("comment = NULL")),
      OwnedTable("pacer_rating_summaries"),
      OwnedTable("pacer_rating_prompts", [.history, .link("coach")]),
      OwnedTable("pacer_chats", [.history, DataLink.key("coach").batched]),
    ],
    retention: [
      RetentionPolicy(
        "Messages", days: 731, atLeast: 62, table: "pacer_chats", by: "last_message_at",
        only: "silent_at IS NULL"),
      RetentionPolicy("Ratings", days: 1096, table: "pacer_ratings", by: "at"),
      RetentionPolicy(
        "Ratings", days: 1096, table: "pacer_rating_prompts", by: "prompted_at",
        only:
          "lapses_at IS NULL AND NOT EXISTS (SELECT 1 FROM pacer_ratings WHERE prompt = d.key)"),
    ],
    rules: [.chatSilence, .promptLapse],
    activities: [
      ActivityKind("chat") { try $1.ratings.noteChat(of: $0.member.key, with: coach(in: $0, $1)) },
      ActivityKind("call") {
        try $1.ratings.completeCall($0.id, of: $0.member.key, with: coach(in: $0, $1))
      },
    ],
    events: [
      EventKind("rating.lapsed", job: "rating-prompt", "A rating prompt lapsed unanswered."),
      EventKind("rating.prompted", job: "rating-prompt", "Asked to rate a {source}."),
      EventKind("rating.submitted", "Gave a rating."),
      EventKind("rating.withdrawn", "A rating prompt was withdrawn, since the call was missed."),
    ],
    notices: [Notice.ratingPrompt],
    report: [ReportSection("ratings") { try $1.ratings.report(on: $0) }])

  private static func coach(in report: ActivityReport, _ scope: Scope) throws -> MemberKey {
    try scope.members.coach(named: report.entry.value("coach"), orOf: report.member)
  }
}
