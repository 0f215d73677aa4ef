import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// What the open store shows: all that `status` flags, and what only a closer look finds.
struct StoreChecks {
  private let runtime: Runtime
  private let status: Status

  private static let staleBackup: Span = .days(2)

  init(_ runtime: Runtime) throws {
    self.runtime = runtime
    status = try Status(of: runtime, tryingLock: true)
  }

  /// Throws if anything that the migrations made has been dropped.
  static func requireWhole(_ store: Store) throws {
    let missing: [StoreSchema.Part] = try store.read(StoreSchema(store.location.migrations).missing)
    guard let first = missing.first else { return }
    let others: String = missing.count > 1 ? ", and \(missing.count - 1) more of Pacer's" : ""
    throw Failure.input(
      "\(store.location.path) has lost the \(first.type) \(first.name)\(others)",
      remedy: Failure.droppedTablesRemedy)
  }

  func all() throws -> [Finding] {
    let unlessFlagged: [Finding] = [
      daemon, .ok("jobs", "nothing is overdue, paused or failing"), .ok("set-aside", "no rows"),
      .ok("outbox", "no dead letters"), .ok("key", runtime.configuration.keyPath),
      .ok("files", "none is set aside"),
    ]
    let warnings = try Warnings(about: runtime.configuration, runtime.product, on: runtime.store)
    let problems: [Finding] =
      status.problems
      + [("channels", warnings.ofChannels), ("files", warnings.ofFiles)].flatMap { check, found in
        found.map { Finding.warn(check, $0.cause, remedy: $0.remedy ?? "Mend it.") }
      }
    let flagged = Set<String>(problems.map(\.check))
    // Whether the app follows the advice cannot be seen from here.
    let orms: [Finding] = try runtime.store.read(ORM.all).map {
      Finding(
        check: "orm", level: .ok, detail: "\($0.name) manages this file; see docs/orms.md",
        remedy: $0.needs)
    }
    let replicas: [Finding] = try LitestreamChecks(store: runtime.store).all()
    return try orms + replicas + [.ok("store", runtime.store.location.path), backup()]
      + Channel.personal.map(finding)
      + unlessFlagged.filter { !flagged.contains($0.check) } + problems
  }

  private var daemon: Finding {
    guard let daemon = status.daemon else {
      return .warn(
        "daemon", "not running", remedy: "Start 'pacer serve', unless a timer runs 'pacer tick'.")
    }
    return .ok("daemon", "pid \(daemon.process.pid), last seen \(daemon.age.rounded) ago")
  }

  /// Only email is needed by every installation.
  private func finding(for channel: Channel) -> Finding {
    let delivery: Delivery = runtime.product.delivery
    let name: String = channel == .email ? "mail" : channel.rawValue
    let detail: String = "\(name) is \(delivery.summary(of: channel))"
    let needsProvider: Bool = !runtime.isSandbox && channel == .email
    return !needsProvider || delivery.hasProvider(for: channel)
      ? .ok("channels", detail)
      : .warn("channels", detail, remedy: "Set URL= or Provider=, and From=, under [Email].")
  }

  private func backup() throws -> Finding {
    let remedy: String = "Run 'pacer run backup', and see 'pacer runs' for failures."
    guard let last = try runtime.store.read({ try $0.get(.lastBackup) }) else {
      return runtime.isSandbox
        ? .ok("backup", "a sandbox needs none") : .warn("backup", "none yet", remedy: remedy)
    }
    guard last <= status.report.now else {
      return .warn("backup", "the last is dated \(last), by a clock that ran ahead", remedy: remedy)
    }
    let detail: String = "the last was at \(last), \((status.report.now - last).rounded) ago"
    return status.report.now - last > Self.staleBackup
      ? .warn("backup", detail, remedy: remedy) : .ok("backup", detail)
  }
}
