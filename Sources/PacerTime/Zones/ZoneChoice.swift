import PacerSystem

/// A zone as an admin names it for a job: by its name, or as `local` for the machine's.
package struct ZoneChoice: Parsable, Sendable {
  package static let utc: ZoneChoice = .init(zone: .utc)

  package let zone: Zone

  private static let link: String = "/etc/localtime"
  private static let nameFile: String = "/etc/timezone"

  private init(zone: Zone) { self.zone = zone }

  package init(parsing text: String) throws {
    guard text.folded == "local" else {
      zone = try Zone(parsing: text)
      return
    }
    zone = try locating("the machine's zone") { try Zone(parsing: Self.localName()) }
  }

  /// Changes when an admin gives the machine another zone.
  package static var localMark: String { Files.target(ofLink: link) ?? "" }

  /// Never from `TZ`: a `tick` typed with another would edit the schedule under the daemon.
  private static func localName() throws -> String {
    guard Files.exists(link) else { return Zone.utc.name }
    let path: String = localMark
    if let folder = path.firstRange(of: "zoneinfo/") {
      return String(path[folder.upperBound...].trimmingPrefix("posix/"))
    }
    guard Files.exists(nameFile) else {
      throw Failure.input("\(link) does not give its name", remedy: "Name the zone instead.")
    }
    return try Files.readText(nameFile).trimmed
  }
}
