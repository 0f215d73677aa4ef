import PacerEngine
import PacerMembers

extension Feature {
  /// Who is calling the API, and the answers that are kept for a repeated request.
  static let access: Feature = .init(
    "Access",
    tables: [
      OwnedTable(
        "pacer_keys", [], personal: ["email"],
        anonymised: .changed("name = iif(email IS NULL, name, 'staff ' || rowid)")),
      OwnedTable(
        "pacer_receipts", [.history, .coach(in: "answer")] + taskAnswers, personal: ["answer"]),
    ],
    retention: [RetentionPolicy("Receipts", days: 30, table: "pacer_receipts", by: "at")])

  /// A purge blanks a task's data in the stored answer but keeps the receipt, so that repeating the
  /// request still adds no second task.
  private static let taskAnswers: [DataLink] = DataLink.payloads(at: "payload.", in: "answer").map {
    $0.erased(
      by: """
        answer = json_replace(answer, '$.payload', NULL, '$.result', NULL, '$.history', json('[]'))
        """)
  }
}
