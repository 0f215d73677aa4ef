import PacerStore
import PacerSystem
import PacerTime

/// Examines as much of an installation as it can reach, and repairs nothing.
struct Doctor {
  private(set) var findings: [Finding] = []

  init(_ arguments: Arguments) throws {
    let now: Instant? = try arguments.value(.now)
    findings = [MachineChecks.sqlite(), MachineChecks.zones(at: SystemClock().now)]
    guard let configuration = attempt("settings", { try Configuration(arguments) }) else { return }
    findings.append(.ok("settings", configuration.path ?? "no file, so the defaults apply"))
    let files = FileChecks(configuration)
    findings += files.permissions() + (attempt("disk", files.disk) ?? []) + [files.log()]
    findings += EncryptionChecks(configuration: configuration).all()
    let inside: [Finding]? = attempt("store") {
      let store: Store = try configuration.location.open()
      try StoreChecks.requireWhole(store)
      if let now { try store.moveClock(to: now) }
      return try StoreChecks(Runtime(configuration, store: store)).all()
    }
    findings += inside ?? []
  }

  func count(_ level: Finding.Level) -> Int { findings.count { $0.level == level } }

  /// An error is a finding like any other.
  private mutating func attempt<Value>(_ check: String, _ body: () throws -> Value) -> Value? {
    do {
      return try body()
    } catch {
      findings.append(Finding(check, failing: error))
      return nil
    }
  }
}
