import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

struct ScanSettings: Sendable {
  let window: Span
  let accounts: Int
  let failuresPerClient: Int

  init(_ section: SettingsSection) throws {
    window = try section.value("ScanWindow", default: .minutes(15), in: .minutes(1)...(.hours(6)))
    accounts = try section.value("SuspiciousAccounts", default: 20, in: 2...1_000_000)
    failuresPerClient = try section.value("SuspiciousFailures", default: 20, in: 2...1_000_000)
  }
}

/// Looks for attacks that lockouts miss: failures spread over many accounts, or many from one
/// client. A failed sign-in books a scan for the end of its minute, so there is no work while
/// nothing fails.
struct SecurityScan: DeadlineJob {
  let name: JobName = "security-scan"
  private let settings: ScanSettings
  private let key: SealingKey
  private let delivery: Delivery

  private static let alert: MessageKind = .init("suspicious-sign-ins", isSecurity: true)
  private static let clientsNamed: Int = 10

  init(_ app: Fitness, delivery: Delivery) {
    settings = app.settings.accounts.scan
    key = app.key
    self.delivery = delivery
  }

  static func book(in db: Transaction) throws {
    let minute: Int64 = Span.minutes(1).milliseconds
    let due: Instant = Instant(milliseconds: db.now.milliseconds / minute * minute) + .minutes(1)
    try db.run("INSERT OR IGNORE INTO pacer_security_scans VALUES (\(due))")
  }

  func nextDue(in db: Transaction) throws -> Instant? {
    try db.value("SELECT min(due_at) FROM pacer_security_scans")
  }

  func settle(limit: Int, subject: MemberKey?, in db: Transaction) throws -> Int {
    guard subject == nil else { return 0 }
    let due: [Instant] = try db.all(
      "SELECT due_at FROM pacer_security_scans WHERE due_at <= \(db.now) ORDER BY 1 LIMIT \(limit)")
    for time in due {
      try scan(at: time, in: db)
      try db.run("DELETE FROM pacer_security_scans WHERE due_at <= \(time)")
    }
    return due.count
  }

  private func scan(at time: Instant, in db: Transaction) throws {
    let since: Instant = time - settings.window
    let kinds: SQL = SignInMethod.allCases.map { method -> SQL in "\(method.failure)" }
      .joined(by: ", ")
    let recent: SQL =
      "FROM pacer_attempts WHERE at >= \(since) AND at < \(time) AND kind IN (\(kinds))"
    try db.run("DELETE FROM pacer_suspicions WHERE known_until < \(time)")
    let accounts: Int = try db.count("SELECT count(DISTINCT subject) \(recent)")
    let isSpread: Bool = try accounts >= settings.accounts && isNews("spread", at: time, in: db)
    let busy: [String] = try db.all(
      """
      SELECT client \(recent) AND client IS NOT NULL
      GROUP BY client HAVING count(*) >= \(settings.failuresPerClient)
      ORDER BY count(*) DESC, client
      """)
    let clients: [String] = try busy.filter { try isNews("client \($0)", at: time, in: db) }
    guard isSpread || !clients.isEmpty else { return }
    let named: [String] = Array(clients.prefix(Self.clientsNamed))
    let facts: JSON = [
      "reason": isSpread ? "many_accounts" : "one_address", "since": since, "accounts": accounts,
      "failures": try db.count("SELECT count(*) \(recent)"), "clients": named,
    ]
    try db.events.record("security.suspicious", about: nil, dueAt: time, facts)
    let listed: String = named.isEmpty ? "-" : named.joined(separator: ", ")
    try delivery.alertAdmins(Self.alert, facts.merging(["clients": listed]), in: db)
  }

  /// A finding is news again only after a whole window without it.
  private func isNews(_ finding: String, at time: Instant, in db: Transaction) throws -> Bool {
    let digest: [UInt8] = key.sign("suspicion \(finding)".bytes)
    let isKnown: Bool = try db.exists("SELECT 1 FROM pacer_suspicions WHERE digest = \(digest)")
    try db.run("REPLACE INTO pacer_suspicions VALUES (\(digest), \(time + settings.window))")
    return !isKnown
  }
}
