import CSQLite
import PacerSystem

/// Compiles a script's statements one by one, and watches what they ask of the connection.
final class ScriptReader {
  /// Whether a statement so far makes or alters something that a later one may name.
  private(set) var changesSchema: Bool = false
  /// Whether the statements so far only read and write rows, and none of the run history's.
  private(set) var keepsToRows: Bool = true
  private let connection: Connection
  private let ignoresPragmas: Bool

  /// These stay with the connection after the commit.
  private static let lasting: Set<Int32> = [
    SQLITE_PRAGMA, SQLITE_ATTACH, SQLITE_CREATE_TEMP_TABLE, SQLITE_CREATE_TEMP_VIEW,
    SQLITE_CREATE_TEMP_TRIGGER, SQLITE_CREATE_VTABLE,
  ]
  private static let defining: Set<Int32> = [
    SQLITE_CREATE_TABLE, SQLITE_CREATE_VIEW, SQLITE_CREATE_INDEX, SQLITE_CREATE_TRIGGER,
    SQLITE_CREATE_TEMP_TABLE, SQLITE_CREATE_TEMP_VIEW, SQLITE_CREATE_VTABLE, SQLITE_ALTER_TABLE,
    SQLITE_ATTACH,
  ]

  private static let onRows: Set<Int32> = [
    SQLITE_SELECT, SQLITE_READ, SQLITE_FUNCTION, SQLITE_RECURSIVE, SQLITE_INSERT, SQLITE_UPDATE,
    SQLITE_DELETE,
  ]

  /// Many a PRAGMA acts as soon as it is compiled, so a mere check ignores them.
  init(on connection: Connection, ignoringPragmas: Bool = false) {
    self.connection = connection
    ignoresPragmas = ignoringPragmas
  }

  /// Gives `body` each statement with its parameters bound.
  func each(of script: Script, parameters: [String: SQLValue], _ body: (Statement) throws -> Void)
    throws
  {
    let context: UnsafeMutableRawPointer = Unmanaged.passUnretained(self).toOpaque()
    sqlite3_set_authorizer(
      connection.handle,
      { context, action, table, _, database, _ in
        ScriptReader.from(context)?.authorise(action, on: table, in: database) ?? SQLITE_DENY
      }, context)
    defer { sqlite3_set_authorizer(connection.handle, nil, nil) }
    try script.text.withCString { start in
      var rest: UnsafePointer<CChar>? = start
      while let statement = try compileNext(from: &rest) {
        try bind(parameters, to: statement)
        try body(statement)
      }
    }
  }

  private static func from(_ context: UnsafeMutableRawPointer?) -> ScriptReader? {
    context.map { Unmanaged<ScriptReader>.fromOpaque($0).takeUnretainedValue() }
  }

  private func authorise(
    _ action: Int32, on table: UnsafePointer<CChar>?, in database: UnsafePointer<CChar>?
  ) -> Int32 {
    // A COMMIT of its own would split the script from the record that it ran.
    if action == SQLITE_TRANSACTION { return SQLITE_DENY }
    if action == SQLITE_PRAGMA && ignoresPragmas { return SQLITE_IGNORE }
    if Self.defining.contains(action) { changesSchema = true }
    if !Self.onRows.contains(action) || table.map({ String(cString: $0) }) == "pacer_runs" {
      keepsToRows = false
    }
    if Self.lasting.contains(action) || database.map({ String(cString: $0) }) == "temp" {
      connection.isPristine = false
    }
    return SQLITE_OK
  }

  private func compileNext(from rest: inout UnsafePointer<CChar>?) throws -> Statement? {
    while let start = rest, start.pointee != 0 {
      var compiled: OpaquePointer?
      let code: Int32 = sqlite3_prepare_v2(connection.handle, start, -1, &compiled, &rest)
      guard code != SQLITE_AUTH else {
        throw Failure.work("the SQL is already one transaction", remedy: "Remove BEGIN and COMMIT.")
      }
      try connection.check(code, in: String(cString: start))
      if let compiled { return Statement(handle: compiled) }
    }
    return nil
  }

  private func bind(_ parameters: [String: SQLValue], to statement: Statement) throws {
    for (offset, name) in statement.parameterNames.enumerated() {
      guard let value = parameters[name] else {
        throw Failure.unknown("parameter", name, among: parameters.keys.sorted())
      }
      try connection.check(statement.bind(value, at: Int32(offset + 1)), in: name)
    }
  }
}
