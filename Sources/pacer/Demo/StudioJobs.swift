import PacerEngine
import PacerFitness
import PacerHTTP
import PacerStore
import PacerSystem
import PacerTime

/// Jobs of the served demo's own. Their commands only print, and fail on cue.
enum StudioJobs {
  static let files: [String: String] = [
    "crm-sync": job(
      "Send changed members to the CRM (made up)", "Schedule=30 4 * * *", "Retries=1",
      command: [
        #"echo "Syncing changes up to $PACER_SCHEDULED_AT""#,
        "case $PACER_SCHEDULED_AT in *-02-03T*|*-02-08T04*) echo 'Page 1 of 2: 200 OK'",
        "echo 'Page 2 of 2: 503 Service Unavailable' >&2", "exit 1;; esac",
        "echo 'Both pages sent'",
      ]),
    "send-invoice": job(
      "Make one invoice, as a task (made up)",
      command: [
        "echo \"Rendering $(cat)\"",
        "if [ $PACER_ATTEMPT = 1 ]", "then echo 'The renderer did not answer' >&2", "exit 75", "fi",
        "echo 'Invoice written'",
      ]),
  ]

  static let scenes: [Story.Scene] = [
    Story.Scene("2027-02-08T07:40Z", nil) { stage in
      let queue: RunQueue = try stage.runtime.catalog.queue(named: "send-invoice")
      try stage.runtime.write { scope in
        try queue.requestTask(
          TaskRequest(payload: Payload(parsing: #"{"invoice":"2027-0142"}"#)), by: Crowd.admin,
          in: scope.db)
      }
    }
  ]

  private static func job(_ description: String, _ keys: String..., command: [String]) -> String {
    (["[Job]", "Description=\(description)", "Command=\(command.joined(separator: "; "))"] + keys)
      .map { $0 + "\n" }.joined()
  }
}
