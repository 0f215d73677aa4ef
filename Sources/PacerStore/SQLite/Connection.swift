import CSQLite
import PacerSystem
import PacerTime

/// One SQLite connection, used by one thread at a time.
final class Connection {
  let handle: OpaquePointer
  let path: String
  /// How long to wait for another writer.
  var patience: Span = Connection.usualPatience
  var log: Log = .init()
  /// The size of the write-ahead log after this connection's last commit.
  var walPages: Int?
  /// False once an admin's SQL may have left something on it, such as a temporary table.
  var isPristine: Bool = true
  var definedFunctions: Set<String> = []
  /// The error that made SQLite roll back the current transaction by itself. Every later statement
  /// throws it again; otherwise, if the error were caught, each would commit on its own.
  var abortedBy: StoreError?
  var expectsTransaction: Bool = false
  var scripts: [StatementText: CompiledScript] = [:]
  var enforcesForeignKeys: Bool?
  private var shouldStop: (() -> Bool)?
  private var statements: [StatementText: Statement] = [:]
  private var waiting: Stopwatch = .init()

  static let usualPatience: Span = .seconds(5)
  private static let statementCacheLimit: Int = 500
  /// Run once, before the library's first use.
  private static let setUp: Int32 = pacer_sqlite_skip_memory_statistics()

  /// Never creates the file.
  convenience init(path: String) throws {
    // A relative path is spelled out, or SQLite would give ':memory:' and 'file:' a meaning.
    try self.init(filename: path.hasPrefix("/") ? path : "./" + path, calling: path)
  }

  /// `filename` is as SQLite reads it, and `path` is what error messages say.
  init(filename: String, calling path: String) throws {
    _ = Self.setUp
    var opened: OpaquePointer?
    let code: Int32 = sqlite3_open_v2(
      filename, &opened,
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_EXRESCODE, nil)
    guard code == SQLITE_OK, let opened else {
      defer { sqlite3_close_v2(opened) }
      throw StoreError(
        code: code, message: String(cString: sqlite3_errstr(code)), path: path, statement: "",
        systemCode: sqlite3_system_errno(opened))
    }
    handle = opened
    self.path = path
    installHandlers()
    try execute(
      script: """
        PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;
        PRAGMA journal_size_limit = \(Checkpointer.walSizeLimit);
        """)
  }

  deinit {
    (statements, scripts) = ([:], [:])
    sqlite3_close_v2(handle)
  }

  var isInTransaction: Bool { sqlite3_get_autocommit(handle) == 0 }

  func execute(script: String) throws {
    try check(sqlite3_exec(handle, script, nil, nil, nil), in: script)
  }

  /// Calls `visit` for each row until it returns false.
  func query(_ sql: SQL, visit: (Row) throws -> Bool = { _ in true }) throws {
    let statement: Statement = try idleStatement(for: sql.text)
    statement.isInUse = true
    defer {
      sqlite3_reset(statement.handle)
      statement.isInUse = false
    }
    for (offset, value) in sql.values.enumerated() {
      try check(statement.bind(value, at: Int32(offset + 1)), in: sql.text)
    }
    while try step(statement, text: sql.text), try visit(Row(statement: statement)) {}
  }

  func step(_ statement: Statement, text: @autoclosure () -> String) throws -> Bool {
    if let abortedBy { throw abortedBy }
    let code: Int32 = sqlite3_step(statement.handle)
    if code != SQLITE_ROW && code != SQLITE_DONE { try check(code, in: text()) }
    return code == SQLITE_ROW
  }

  /// Interrupts the statements of `body` once `shouldStop`, which is asked every so many of
  /// SQLite's steps, says so.
  func stopping<Value>(
    when shouldStop: @escaping () -> Bool, every steps: Int32 = 1000, _ body: () throws -> Value
  ) rethrows
    -> Value
  {
    self.shouldStop = shouldStop
    sqlite3_progress_handler(
      handle, steps, { Connection.from($0)?.shouldStop?() == true ? 1 : 0 },
      Unmanaged.passUnretained(self).toOpaque())
    defer {
      sqlite3_progress_handler(handle, 0, nil, nil)
      self.shouldStop = nil
    }
    return try body()
  }

  func check(_ code: Int32, in statement: String) throws {
    guard code != SQLITE_OK else { return }
    let message = String(cString: sqlite3_errmsg(handle))
    let error = StoreError(
      code: code, message: message, path: path, statement: statement,
      systemCode: sqlite3_system_errno(handle))
    if expectsTransaction, !isInTransaction { abortedBy = abortedBy ?? error }
    throw error
  }

  /// One that is in use is compiled again, so that a `visit` may run the same query.
  private func idleStatement(for text: String) throws -> Statement {
    if let cached = statements[StatementText(text)], !cached.isInUse { return cached }
    if statements.count >= Self.statementCacheLimit { statements = [:] }
    let statement: Statement = try compile(text)
    statements[StatementText(text)] = statement
    return statement
  }

  private func compile(_ text: String) throws -> Statement {
    var compiled: OpaquePointer?
    let flags = UInt32(SQLITE_PREPARE_PERSISTENT)
    try check(sqlite3_prepare_v3(handle, text, -1, flags, &compiled, nil), in: text)
    guard let compiled else { throw Failure.work("the SQL statement is empty") }
    return Statement(handle: compiled)
  }

  private func installHandlers() {
    let context: UnsafeMutableRawPointer = Unmanaged.passUnretained(self).toOpaque()
    // SQLite's own busy handler sleeps up to 100 ms, and would miss the gaps between batches.
    sqlite3_busy_handler(
      handle,
      { context, tries in
        guard let connection = Connection.from(context) else { return 0 }
        if tries == 0 { connection.waiting = Stopwatch() }
        guard connection.waiting.elapsed < connection.patience else { return 0 }
        Thread.sleep(microseconds: tries < 10 ? 100 : 500)
        return 1
      }, context)
    // This hook takes the place of automatic checkpoints, as `wal_autocheckpoint=0` would.
    sqlite3_wal_hook(
      handle,
      { context, _, _, pages in
        Connection.from(context)?.walPages = Int(pages)
        return SQLITE_OK
      }, context)
  }

  private static func from(_ context: UnsafeMutableRawPointer?) -> Connection? {
    context.map { Unmanaged<Connection>.fromOpaque($0).takeUnretainedValue() }
  }
}
