import PacerStore
import PacerSystem
import PacerTime

/// The entries of `NAME.job`.
struct JobFile {
  let name: JobName
  let path: String
  private(set) var entries: [INIEntry]

  static let suffix: String = ".job"

  init(path: String, text: String) throws {
    let stem: String = String(Files.name(of: path).dropLast(Self.suffix.count))
    let isPlain: Bool = stem.allSatisfy {
      $0.isASCII && ($0.isLetter || $0.isNumber || "-_.".contains($0))
    }
    guard isPlain, (1...64).contains(stem.count), !stem.hasPrefix("-") else {
      throw Failure.input(
        "\(path): \(stem.quoted) cannot be a job's name",
        remedy: "Rename the file, using up to 64 letters, digits, '-', '_' and '.'.")
    }
    name = JobName(rawValue: stem)
    self.path = path
    entries = try INIFile(text: text, path: path).entries
  }

  /// Keeps the keys of a built-in file that this one does not mention.
  mutating func inherit(from base: JobFile) {
    let own: Set<String> = Set(entries.map(\.key.folded))
    entries += base.entries.filter { !own.contains($0.key.folded) }
  }

  func definition(builtIn: Work?) throws -> JobDefinition {
    let settings: Settings = Settings(entries)
    let job: SettingsSection = settings.section("Job")
    guard let work = builtIn else {
      throw Failure.input("\(path): there is no built-in job called \(name)")
    }
    var definition: JobDefinition = JobDefinition(
      name: name, description: try job.verbatim("Description") ?? "",
      isEnabled: try job.value("Enabled", default: true), work: work)
    if definition.action != nil {
      let zone: Zone = try job.value("TimeZone", default: .utc)
      definition.timetable = try job.optional("Schedule").map {
        Timetable(schedule: $0, zone: zone)
      }
      definition.policy = try RunPolicy(job)
    } else if try job.verbatim("Schedule") != nil {
      throw Failure.input(
        "\(job.place(of: "Schedule")): \(name) acts at each deadline and takes no Schedule",
        remedy: "Remove the line.")
    }
    try settings.refuseUnread()
    return definition
  }
}
