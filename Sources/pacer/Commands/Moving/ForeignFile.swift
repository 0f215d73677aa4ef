import PacerEngine
import PacerSystem

/// A file of cron's or systemd's on this machine, and the jobs in it.
struct ForeignFile {
  enum Format: String, Choice {
    case crontab, timer
    /// With a user before each command, as `/etc/crontab` has too.
    case system = "cron.d"

    static let noun: String = "format"
  }

  let jobs: [ForeignJob]

  private static let unitFolders: [String] = [
    "/etc/systemd/system", "/usr/local/lib/systemd/system", "/lib/systemd/system",
    "/usr/lib/systemd/system",
  ]

  init(at path: String, format: Format?) throws {
    guard !path.hasSuffix(".service") else {
      throw Failure.input("\(path) has no times", remedy: "Give its .timer instead.")
    }
    guard format != .timer, format != nil || !path.hasSuffix(".timer") else {
      // An instance has no file but its template's.
      if !Files.name(of: path).contains("@") { _ = try Descriptor(reading: path) }
      jobs = [try TimerUnit(at: path) { try Self.files(ofUnit: $0, near: path) }.job]
      return
    }
    let table = try Crontab(Files.readText(path), path: path)
    let folder: String = Files.name(of: Files.folder(of: Files.resolved(path)))
    let owner: String? = ["crontabs", "cron"].contains(folder) ? Files.name(of: path) : nil
    let isSystems: Bool = folder == "cron.d" || Files.resolved(path) == "/etc/crontab"
    let namesUsers: Bool =
      try format.map { $0 == .system } ?? (isSystems || Self.namesUsers(table, at: path))
    jobs = table.jobs(namingUsers: namesUsers).map { job in
      var job: ForeignJob = job
      job.user = job.user ?? owner.flatMap { SystemUser(named: $0)?.name }
      return job
    }
  }

  /// Some words, such as `mail` and `sync`, are both a user and a program.
  private static func namesUsers(_ table: Crontab, at path: String) throws -> Bool {
    let words: [String] = table.sixthWords.filter { !$0.isEmpty }
    let users: [String] = words.filter { $0 == "pacer" || SystemUser(named: $0) != nil }
    guard let first = users.first ?? (table.startsWithStrangers ? words.first : nil) else {
      return false
    }
    let sureUsers: [String] = users.filter { word in
      word != "pacer" && !["/usr/bin/", "/bin/"].contains { Files.isExecutable($0 + word) }
    }
    let hasSureProgram: Bool = words.contains { $0.contains("/") }
    guard sureUsers.isEmpty == hasSureProgram else {
      throw Failure.input(
        "\(path): \((sureUsers.first ?? first).quoted) after a schedule may be a user or a program",
        remedy: "Give --format cron.d if its lines name users, and otherwise --format crontab.")
    }
    return !sureUsers.isEmpty
  }

  /// A unit of the system's may be replaced or added to from any of the system's folders.
  private static func files(ofUnit name: String, near timer: String) throws -> [(
    path: String, text: String
  )] {
    let folder: String = Files.folder(of: timer)
    let own: String = folder.hasSuffix(".wants") ? Files.folder(of: folder) : folder
    let isSystems: Bool = unitFolders.contains { Files.areSame($0, own) }
    let places: [String] = (isSystems ? unitFolders : [own]).map { "\($0)/\(name)" }
    guard let unit = places.first(where: Files.exists) else { return [] }
    var dropIns: [String: String] = [:]
    for folder in places.reversed().map({ $0 + ".d" }) where Files.exists(folder) {
      for file in try Files.names(in: folder) where file.hasSuffix(".conf") {
        dropIns[file] = "\(folder)/\(file)"
      }
    }
    return try ([unit] + dropIns.sorted(by: <).map(\.value)).map { ($0, try Files.readText($0)) }
  }
}
