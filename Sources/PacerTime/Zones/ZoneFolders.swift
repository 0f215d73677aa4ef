import PacerSystem

/// The folders of the zone data as they were at one time. An upgrade replaces files, which changes
/// their folder, so these few tell of it without a look at every zone.
package struct ZoneFolders {
  private var times: [String: [Int]] = [:]

  package init() throws { try add(ZoneDatabase.folder, depth: 0) }

  package var haveChanged: Bool { times.contains { Self.time(of: $0.key) != $0.value } }

  private mutating func add(_ folder: String, depth: Int) throws {
    times[folder] = Self.time(of: folder)
    guard depth < ZoneCatalog.deepestFolder, Files.exists(folder) else { return }
    for name in try Files.names(in: folder)
    where name.utf8.first?.isCapital == true
      && Files.status(of: "\(folder)/\(name)")?.isFolder == true
    {
      try add("\(folder)/\(name)", depth: depth + 1)
    }
  }

  private static func time(of folder: String) -> [Int] {
    Files.status(of: folder).map {
      [$0.changedUnixSeconds, $0.modifiedUnixSeconds, $0.modifiedNanoseconds]
    } ?? []
  }
}
