import PacerStore
import PacerSystem
import PacerTime

/// The daemon's sign of life. It is a file beside the store, so an idle daemon commits nothing.
package struct Heartbeat: Sendable {
  package let process: ProcessIdentity
  /// How long ago the daemon's loop last came round.
  package let age: Span
  /// How many files it is running without. They may have been mended since.
  package let filesSetAside: Int
  /// Whether it is without its API, because the address is taken.
  package let lacksAPI: Bool
  private let jobsEdition: String?

  package static let interval: Span = .seconds(5)
  package static let stalledAfter: Span = .seconds(60)

  /// Nil if no daemon is running on the store.
  package init?(of store: Store) throws {
    let path: String = Self.path(store.location)
    guard Files.exists(path) else { return nil }
    let words: [Substring] = String(utf8: try Files.read(path, limit: 4096))
      .split(whereSeparator: \.isWhitespace)
    guard words.count >= 2, let process = ProcessIdentity(rawValue: String(words[0])),
      let beat = UInt32(words[1]), try store.isAlive(process)
    else { return nil }
    self.process = process
    age = .seconds(max(0, Self.uptimeSeconds - Int(beat)))
    filesSetAside = words.dropFirst(2).first.flatMap { Int($0) } ?? 0
    jobsEdition = words.dropFirst(3).first.map(String.init)
    lacksAPI = words.dropFirst(4).first == "true"
  }

  /// For a command that has yet to open the store.
  package static func isLive(at location: StoreLocation) throws -> Bool {
    try Files.exists(path(location)) && Heartbeat(of: location.open(ifOlder: .accept)) != nil
  }

  /// Whether the daemon has read other job files than these. Unknown without a jobs folder.
  package func lacksFiles(of catalog: JobCatalog) -> Bool {
    catalog.services.hasJobsFolder && jobsEdition.map { $0 != catalog.edition } ?? false
  }

  package static func beat(
    for location: StoreLocation, catalog: JobCatalog, filesSetAside: Int, lacksAPI: Bool
  )
    throws
  {
    // A fixed length, written in place, needs no free space and is never seen half done.
    let line: String =
      "\(ProcessIdentity.current.rawValue) \(uptimeSeconds) \(filesSetAside) \(catalog.edition)"
      + " \(lacksAPI)"
    let padding = String(repeating: " ", count: max(0, 191 - line.count))
    try Files.overwrite((line + padding + "\n").bytes, at: path(location))
  }

  private static var uptimeSeconds: Int { Stopwatch.monotonicMicroseconds / 1_000_000 }

  package static func path(_ location: StoreLocation) -> String { location.sidecar("-daemon") }
}
