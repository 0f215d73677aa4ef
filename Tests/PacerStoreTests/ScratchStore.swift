import PacerSystem
import Testing

@testable import PacerStore

/// A real store in a folder of its own, with a table of the app's.
final class ScratchStore {
  let folder: String
  let store: Store

  /// `pragmas` are those of an app that made the file.
  init(startingWith pragmas: String? = nil) throws {
    folder = try Files.makeTemporaryFolder()
    if let pragmas {
      try Files.write([], to: folder + "/pacer.db")
      try Connection(path: folder + "/pacer.db").execute(script: pragmas + "; CREATE TABLE app (n)")
    }
    store = try StoreLocation(path: folder + "/pacer.db", migrations: Migrations(folders: []))
      .initialise(sandbox: true).store
    try store.write { try $0.run("CREATE TABLE numbers (n NOT NULL)") }
  }

  deinit { #expect(throws: Never.self) { try Files.remove(folder) } }

  var path: String { store.location.path }

  func add(_ number: Int) throws {
    try store.write { try $0.run("INSERT INTO numbers VALUES (\(number))") }
  }

  func numbers() throws -> [Int] { try store.read { try $0.all("SELECT n FROM numbers") } }
}
