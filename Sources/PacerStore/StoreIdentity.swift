import CSQLite
import Glibc
import PacerSystem
import Synchronization

/// The file that a process opened is no longer the one at its path. Anything more that it wrote
/// would be acknowledged and then vanish.
package struct StoreLost: Error, CustomStringConvertible {
  let path: String
  let fate: String

  package var description: String {
    "\(path) was \(fate) while it was in use. Stop all that has the store open, then put it back "
      + "with 'pacer restore': a file that is copied in is damaged by the old -wal beside it."
  }
}

/// Notices when a store is deleted, replaced or overwritten under the process.
final class StoreIdentity: Sendable {
  /// Pages of the file itself, and how far checkpoints had got when they were read.
  private struct Sample {
    let checkpoints: [UInt32]
    let pages: [UInt8]

    func isOverwritten(in later: Sample) -> Bool {
      // This runs at every write, and `==` would compare a byte at a time.
      checkpoints == later.checkpoints && memcmp(pages, later.pages, pages.count) != 0
    }
  }

  private let path: String
  private let files: [(path: String, identity: Files.Identity)]
  /// The first page and that of `pacer_meta`, which differ between stores and over time.
  private let telling: [Range<Int>]
  private let state: Mutex<(sample: Sample?, loss: StoreLost?)> = Mutex((nil, nil))

  init(of connection: Connection) throws {
    path = connection.path
    files = [path, Files.resolved(path) + "-wal"].compactMap { path in
      Files.status(of: path).map { (path, $0.identity) }
    }
    let db = Transaction(connection: connection, now: .earliest)
    let size: Int = try db.count("PRAGMA page_size")
    let meta: Int = try db.count("SELECT rootpage FROM sqlite_schema WHERE name = 'pacer_meta'")
    let hasLog: Bool = try db.value("PRAGMA journal_mode") == "wal"
    telling = hasLog ? [1, max(1, meta)].map { ($0 - 1) * size..<$0 * size } : []
    try confirm(through: connection)
  }

  var isLost: Bool { state.withLock { $0.loss != nil } }

  func confirmNames() throws {
    try state.withLock { state in
      for file in files where state.loss == nil {
        let found: Files.Identity? = Files.status(of: file.path)?.identity
        guard found != file.identity else { continue }
        state.loss = StoreLost(path: file.path, fate: found == nil ? "deleted" : "replaced")
      }
      if let loss = state.loss { throw loss }
    }
  }

  /// Also detects a copy made over the file, which keeps its inode. With a write-ahead log only a
  /// checkpoint may change the file, so pages that changed without one were overwritten.
  func confirm(through connection: Connection) throws {
    try confirmNames()
    try state.withLock { state in
      guard let new = sample(through: connection) else { return }
      if let old = state.sample, old.isOverwritten(in: new) {
        state.loss = StoreLost(path: path, fate: "overwritten")
      }
      state.sample = new
      if let loss = state.loss { throw loss }
    }
  }

  /// Nil while a checkpoint is under way. It reads through SQLite's own descriptors, since closing
  /// another would drop the process's locks.
  private func sample(through connection: Connection) -> Sample? {
    var index: UnsafeMutableRawPointer?
    guard !telling.isEmpty, let file = connection.file,
      let methods = file.pointee.pMethods?.pointee,
      methods.xShmMap(file, 0, 32_768, 0, &index) == SQLITE_OK, let index
    else { return nil }
    // From the format of the WAL index: the salt of the log, and the frames moved and attempted.
    func checkpoints() -> [UInt32] {
      methods.xShmBarrier(file)
      return [32, 36, 96, 128].map { index.load(fromByteOffset: $0, as: UInt32.self) }
    }
    let before: [UInt32] = checkpoints()
    var pages: [UInt8] = []
    for range in telling {
      var page = [UInt8](repeating: 0, count: range.count)
      let code: Int32 = methods.xRead(file, &page, Int32(range.count), Int64(range.lowerBound))
      guard code == SQLITE_OK || code == Self.shortRead else { return nil }
      pages += page
    }
    guard before[2] == before[3], checkpoints() == before else { return nil }
    return Sample(checkpoints: before, pages: pages)
  }

  /// What lies past the end of the file reads as zeros.
  private static let shortRead: Int32 = SQLITE_IOERR | 2 << 8
}
