import PacerSystem
import PacerTime

@testable import PacerStore

/// The backend that shares the store. It has a plain connection, and no faults of its own.
final class App {
  let process: Process
  private let connection: Connection
  private var isReading: Bool = false

  init(on machine: Machine) throws {
    let process: Process = try machine.spawn()
    self.process = process
    connection = try process.standingIn {
      try machine.sparing { try Connection(path: machine.path) }
    }
  }

  func run(_ sql: SQL) throws {
    try process.standingIn { try process.machine.sparing { try connection.query(sql) } }
  }

  /// Keeps a snapshot open until the next write, so that the log cannot be moved.
  func beginReading() throws {
    guard !isReading else { return }
    try run("BEGIN")
    try run("SELECT count(*) FROM pacer_view_members")
    isReading = true
  }

  /// Holds the write lock for as long as `body` takes.
  func write(commits: Bool = true, _ body: () throws -> Void) throws {
    if isReading { try run("COMMIT") }
    isReading = false
    try run("BEGIN IMMEDIATE")
    process.machine.lockHolder = process.process
    defer { process.machine.lockHolder = nil }
    try body()
    try run(commits ? "COMMIT" : "ROLLBACK")
  }

  /// Returns the row's id in `pacer_view_inbox`.
  func insert(into inbox: String, _ values: KeyValuePairs<String, any Storable>) throws -> Int64 {
    let names = SQL(trusted: values.map(\.key).joined(separator: ", "))
    let row: SQL = values.map { "\($0.value.sqlValue)" as SQL }.joined(by: ", ")
    try run("INSERT INTO pacer_inbox_\(SQL(trusted: inbox)) (\(names)) VALUES (\(row))")
    var id: Int64 = 0
    try process.standingIn {
      try process.machine.sparing {
        try connection.query("SELECT max(id) FROM pacer_view_inbox") {
          id = try $0[0]
          return true
        }
      }
    }
    return id
  }
}
