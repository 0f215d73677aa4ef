import PacerSystem
import PacerTime

/// What counts as trouble for a job, and who is told.
package struct AlertPolicy: Sendable {
  enum Occasions: Parsable {
    case none, trouble
    /// Also any run that prints something, as with cron.
    case output

    init(parsing text: String) throws {
      if text.folded == "output" {
        self = .output
      } else if let isOn = try? Bool(parsing: text) {
        self = isOn ? .trouble : .none
      } else {
        throw Failure.unknown("value", text, among: ["yes", "no", "output"])
      }
    }
  }

  private(set) var occasions: Occasions = .none
  /// None for the admins.
  private(set) var recipients: [String] = []
  private(set) var warnAfter: Span?
  private(set) var staleAfter: Span?

  private static let spans: ClosedRange<Span> = .milliseconds(1)...(.days(3660))

  /// Whether there are alerts, and they have no recipient but `everyone`, who is the default.
  package func goesOnly(to everyone: String) -> Bool {
    occasions != .none && recipients.allSatisfy { $0.lowercased() == everyone }
  }

  init() {}

  init(_ job: SettingsSection) throws {
    recipients = try job.list("NotifyTo")
    warnAfter = try job.optional("WarnAfter") { try $0.within(Self.spans) }
    staleAfter = try job.optional("StaleAfter") { try $0.within(Self.spans) }
    let isImplied: Bool = !recipients.isEmpty || warnAfter != nil || staleAfter != nil
    occasions = try job.value("Notify", default: isImplied ? .trouble : .none)
  }
}
