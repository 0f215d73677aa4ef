import PacerSystem
import Synchronization

/// The system's time zone files, so that zones are as current as its tzdata package.
package enum ZoneDatabase {
  static let repair: String = "Install the tzdata package afresh, or point TZDIR at its files."

  private static let catalog: Mutex<ZoneCatalog> = .init(ZoneCatalog(folder: folder))

  package static var folder: String { Environment["TZDIR"] ?? "/usr/share/zoneinfo" }

  /// The release on disk now, such as `2025b`, or nil if the files do not say.
  package static var version: String? { ZoneCatalog(folder: folder).version }

  /// The files that lookups have been answered from since the last `forgetCached()`.
  package static func editionInUse() throws -> ZoneEdition {
    try catalog.withLock { try $0.edition() }
  }

  package static func editionOnDisk() throws -> ZoneEdition {
    var fresh = ZoneCatalog(folder: folder)
    return try fresh.edition()
  }

  /// Makes later lookups read the files again. A `Zone` in hand keeps the rules it has.
  package static func forgetCached() { catalog.withLock { $0 = ZoneCatalog(folder: folder) } }

  /// Its two letters. Nil for a zone such as UTC, and for an old name.
  package static func country(of zone: Zone) throws -> String? {
    try catalog.withLock { try $0.country(ofZone: zone.name) }
  }

  static func zone(named text: String) throws -> Zone {
    try catalog.withLock { try $0.zone(named: text) }
  }
}
