import CSQLite
import PacerSystem

private final class Function {
  let body: ([SQLValue]) throws -> Int64

  init(_ body: @escaping ([SQLValue]) throws -> Int64) { self.body = body }
}

extension Transaction {
  /// Lets this connection's SQL call a pure Swift function, for work on many rows at once.
  package func define(
    _ name: String, arguments count: Int32, as body: @escaping ([SQLValue]) throws -> Int64
  ) throws {
    guard !connection.definedFunctions.contains(name) else { return }
    let code: Int32 = sqlite3_create_function_v2(
      connection.handle, name, count, SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_DIRECTONLY,
      Unmanaged.passRetained(Function(body)).toOpaque(),
      { call, count, values in
        let function: Function = Unmanaged.fromOpaque(sqlite3_user_data(call)).takeUnretainedValue()
        do {
          let arguments: [SQLValue] = (0..<Int(count)).map { SQLValue(values?[$0]) }
          sqlite3_result_int64(call, try function.body(arguments))
        } catch {
          sqlite3_result_error(call, "\(error)", -1)
        }
      }, nil, nil,
      { function in
        if let function { Unmanaged<Function>.fromOpaque(function).release() }
      })
    try connection.check(code, in: name)
    connection.definedFunctions.insert(name)
  }
}
