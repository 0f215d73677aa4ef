import PacerAPI
import PacerFitness
import PacerHTTP
import PacerMembers
import PacerStore
import PacerSystem

enum Program {
  static let version: String = "2.0.0"

  /// In the order that help lists them.
  static let sections: [(title: String, commands: [any Command])] = [
    ("Start", [DemoCommand(), InitCommand()]),
    ("Do the work", [ServeCommand(), ReloadCommand(), TickCommand(), RunCommand()]),
    ("Foresee and explain", [SimulateCommand(), ExplainCommand(), VerifyCommand()]),
    ("Steer", [PauseCommand(), ResumeCommand(), CancelCommand()]),
    (
      "Tasks",
      [
        ListTasksCommand(name: "tasks"), ListTasksCommand(name: "tasks list"), AddTaskCommand(),
        RetryTasksCommand(), CancelTasksCommand(),
      ]
    ),
    (
      "Look",
      [
        StatusCommand(), JobsCommand(), JobSecretCommand(), RunsCommand(), ShowRunCommand(),
        LogsCommand(),
        EventsCommand(), AuditCommand(), SetAsideCommand(), NextCommand(),
      ]
    ),
    (
      "Messages",
      [
        ListOutboxCommand(name: "outbox"), ListOutboxCommand(name: "outbox list"),
        ShowMessageCommand(), RetryMessagesCommand(), ResendMessageCommand(),
        CancelMessagesCommand(), TestSendCommand(),
        PreviewCommand(), ListKindsCommand(), ListSuppressionsCommand(),
        EditSuppressionCommand(isAdding: true),
        EditSuppressionCommand(isAdding: false), ListWebhooksCommand(), EnableWebhookCommand(),
      ]
    ),
    (
      "API keys and staff",
      [
        ListKeysCommand(name: "keys"), ListKeysCommand(name: "keys list"), CreateKeyCommand(),
        RevokeKeyCommand(), ListStaffCommand(name: "staff"), ListStaffCommand(name: "staff list"),
        AddStaffCommand(), StaffPasswordCommand(), RemoveStaffCommand(),
      ]
    ),
    ("Clock", [ClockCommand(), AcceptClockCommand()]),
    ("The app's inbox", [InboxCommand(), RejectedRowsCommand.retry, RejectedRowsCommand.discard]),
    (
      "Members",
      [
        ImportCommand(), ReconcileCommand(), ListMembersCommand(), ShowMemberCommand(),
        PreferencesCommand(),
        RemindersCommand(), PlanCommand(),
        InviteCommand(),
        UnlockMemberCommand(), SuspendMemberCommand(), UnsuspendMemberCommand(),
        TemporaryPasswordCommand(),
        EditMemberCommand(), ExportMemberCommand(), DeleteMemberCommand(), UndeleteMemberCommand(),
      ]
    ),
    (
      "Tiers and ratings",
      [
        ShowTiersCommand(name: "tiers"), ShowTiersCommand(name: "tiers show"), AddTierCommand(),
        SetTierCommand(), RetireTierCommand(), SetFlagCommand(), ListMetersCommand(name: "meters"),
        ListMetersCommand(name: "meters list"), AddMeterCommand(), SetMeterCommand(),
        RetireMeterCommand(), GrantCommand(), OverridesCommand(), ListRatingsCommand(),
        HideRatingCommand(),
      ]
    ),
    (
      "Subscriptions and bookings",
      [
        SubscriptionCommand(), ListBookingsCommand(name: "bookings"),
        ListBookingsCommand(name: "bookings list"), HoursCommand(), SlotsCommand(),
        AddBookingCommand(), MarkBookingCommand(),
      ]
    ),
    (
      "Tests and staging",
      [SchemaCommand(), CopyToSandboxCommand(), SnapshotCommand.take, SnapshotCommand.reset]
    ),
    (
      "Keep it safe",
      [BackupCommand(), RestoreCommand(), CheckpointCommand(), RotateKeyCommand(), DoctorCommand()]
    ),
    (
      "Set up",
      [
        CheckCommand(), ImportJobsCommand(), CompletionCommand(), ManualCommand(),
        UninstallCommand(),
      ]
    ),
  ]

  static var commands: [any Command] { sections.flatMap(\.commands) }

  enum ExitStatus: Int32 {
    case success, workFailed, badInput

    /// A lost store exits like bad input, so that it is not simply retried: a restart would not
    /// bring the store back, and might damage the file that is now in its place.
    init(for error: any Error) {
      let needsAdmin: Bool = error is Refusal || error is StoreLost
      self = needsAdmin || (error as? Failure)?.kind == .input ? .badInput : .workFailed
    }
  }

  static func run(_ words: [String]) -> ExitStatus {
    do {
      switch try Invocation(words, commands: commands) {
      case .version: try Output.line("pacer \(version)")
      case .overview(let group): try Output.line(Help.overview(of: group))
      case .help(let command): try Output.line(Help.page(for: command))
      case .run(let command, let arguments): try command.run(Call(arguments))
      }
      return .success
    } catch is Output.ReaderLeft {
      return .success
    } catch let relayed as RelayedExit {
      return relayed.status
    } catch {
      Output.note(Log.asError("pacer: \(error)"))
      return ExitStatus(for: error)
    }
  }
}
