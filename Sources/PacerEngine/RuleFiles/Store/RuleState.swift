import PacerStore
import PacerSystem
import PacerTime

typealias RuleKey = Key<RowRule>

/// What the store knows of one rule file. The migration describes each field.
struct RuleState {
  /// A scan goes through the table's rows, and then through the deadlines to find rows that went.
  enum ScanPhase: String, Storable {
    case rows, deadlines
  }

  struct ScanPlace {
    var phase: ScanPhase = .rows
    /// The last that was done, or NULL.
    var key: SQLValue = .null
  }

  let key: RuleKey
  var beganAt: Instant
  var edition: String?
  var owner: ProcessIdentity?
  var source: String?
  var keying: String?
  var shape: String?
  var timing: String?
  var revision: Int = 0
  var firedThrough: Instant?
  var rebasedAt: Instant?
  var rekeyedAt: Instant?
  var watchedAt: Instant
  var isAbsent: Bool = false
  var scan: ScanPlace?
  /// The earliest time at which a row that the scan finds may have been written.
  var scanSince: Instant?

  /// As it would be for a rule that was first loaded now.
  init(key: RuleKey = .init(rawValue: 0), at now: Instant) {
    (self.key, beganAt, watchedAt) = (key, now, now)
  }

  fileprivate init(row: Row) throws {
    key = try row["id"]
    beganAt = try row["began_at"]
    edition = try row["edition"]
    owner = try row["owner"]
    source = try row["source"]
    keying = try row["keying"]
    shape = try row["shape"]
    timing = try row["timing"]
    revision = try row["revision"]
    firedThrough = try row["fired_through"]
    rebasedAt = try row["rebased_at"]
    rekeyedAt = try row["rekeyed_at"]
    watchedAt = try row["watched_at"]
    isAbsent = try row["is_absent"]
    scan = try (row["scan_phase"] as ScanPhase?).map {
      ScanPlace(phase: $0, key: try row["scan_key"])
    }
    scanSince = try row["scan_since"]
  }

  /// Takes up the rule as it is written now.
  mutating func follow(_ rule: RowRule, on table: RuleTable) {
    let afterLastFiring: Instant? = firedThrough.map { $0 + .milliseconds(1) }
    if source != table.source { rebasedAt = afterLastFiring }
    if keying != table.keying { rekeyedAt = afterLastFiring }
    let words: String = "\(rule.timing.inWords(of: "")) \(rule.backfills)"
    if timing != words { revision += 1 }
    (source, keying, timing) = (table.source, table.keying, words)
  }
}

struct RuleStates {
  fileprivate let db: Transaction

  func get(_ job: JobName) throws -> RuleState? {
    try db.first("SELECT * FROM pacer_rules WHERE job = \(job)", as: RuleState.init)
  }

  /// The rule begins now, unless it has begun.
  func begin(_ job: JobName) throws -> RuleState {
    try get(job)
      ?? RuleState(
        key: db.insert(
          """
          INSERT INTO pacer_rules (job, began_at, watched_at) VALUES (\(job), \(db.now), \(db.now))
          """
        ), at: db.now)
  }

  func save(_ state: RuleState) throws {
    try db.run(
      """
      UPDATE pacer_rules SET edition = \(state.edition), owner = \(state.owner),
        source = \(state.source), shape = \(state.shape), timing = \(state.timing),
        keying = \(state.keying), rekeyed_at = \(state.rekeyedAt),
        revision = \(state.revision), fired_through = \(state.firedThrough),
        rebased_at = \(state.rebasedAt), watched_at = \(state.watchedAt),
        is_absent = \(state.isAbsent), scan_phase = \(state.scan?.phase),
        scan_key = \(state.scan?.key), scan_since = \(state.scanSince)
      WHERE id = \(state.key)
      """)
  }

  func all() throws -> [(job: JobName, state: RuleState)] {
    try db.all("SELECT * FROM pacer_rules ORDER BY job") { (try $0["job"], try RuleState(row: $0)) }
  }

  /// A rule that began while the clock ran ahead begins now, and is loaded again.
  func rewind() throws {
    try db.run(
      """
      UPDATE pacer_rules SET began_at = \(db.now), watched_at = \(db.now), edition = NULL
      WHERE began_at > \(db.now)
      """)
  }
}

extension Transaction {
  var ruleStates: RuleStates { RuleStates(db: self) }
}
