import PacerSystem
import PacerTime

/// A systemd timer and the service that it starts.
package struct TimerUnit {
  package private(set) var job: ForeignJob

  private static let searchPath: String =
    "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

  /// `find` gives the files of the unit with a name: the unit's own, and then its drop-ins.
  package init(at path: String, finding find: (String) throws -> [(path: String, text: String)])
    throws
  {
    job = ForeignJob(at: path)
    var timer = try UnitFile(Files.name(of: path), finding: find)
    job.stem = Files.stem(of: path, ending: ".timer")
    do {
      guard !job.stem.hasSuffix("@") else {
        throw Failure.input(
          "it is a template", remedy: "Give an instance, such as \(job.stem.printable)NAME.timer.")
      }
      job.origin = Files.name(of: path)
      var service = try UnitFile(timer.take("Unit") ?? job.stem + ".service", finding: find)
      job.description = service.description ?? timer.description ?? ""
      try readTimes(&timer)
      try readCommand(&service)
      try readSetting(&service, isUsers: path.contains("/systemd/user/"))
      for unit in [timer, service] where !unit.leftovers.isEmpty {
        job.notes.append("Not carried over from \(unit.name): \(unit.leftovers.asEnglishList).")
      }
      job.noteLimits()
    } catch let failure as Failure where !failure.isPassing {
      job.obstacle = ForeignJob.sentence(failure)
    }
    job.verify()
  }

  private mutating func readTimes(_ timer: inout UnitFile) throws {
    var schedules: [String] = try timer.take(all: "OnCalendar")
    var isPersistent: Bool = try timer.take("Persistent").map(Bool.init(parsing:)) ?? false
    for key in ["OnBootSec", "OnStartupSec"] {
      guard let delay = try timer.take(key) else { continue }
      schedules.append("@reboot")
      job.notes.append("It starts with Pacer after a boot, and not \(delay) after.")
    }
    for key in ["OnUnitActiveSec", "OnUnitInactiveSec"] {
      guard let interval = try timer.take(key).map(Self.span) else { continue }
      schedules.append("@every \(interval)")
      job.notes.append(
        "It runs at each multiple of \(interval), and not that long after its last run.")
      // Otherwise an outage at that moment would cost a whole interval.
      isPersistent = true
    }
    guard !schedules.isEmpty else {
      throw Failure.input("it has no OnCalendar=, nor another time that Pacer can keep.")
    }
    // systemd keeps one start waiting while the service is still going.
    job.keys =
      schedules.map { ("Schedule", $0) } + [
        ("TimeZone", "local"), ("Missed", isPersistent ? "once" : "skip"), ("Overlap", "queue"),
        ("Backlog", "1"),
      ]
    try carry(timer.take("RandomizedDelaySec").map(Self.span), as: "Jitter")
  }

  private mutating func readCommand(_ service: inout UnitFile) throws {
    let lists: [[String]] = try ["ExecStartPre", "ExecStart", "ExecStartPost"].map {
      try service.take(all: $0).map(UnitCommand.shellLine)
    }
    guard !lists[1].isEmpty else { throw Failure.input("its service has no ExecStart=.") }
    let line: String = lists.joined().joined(separator: " && ")
    job.command = UnitCommand.command(running: line)
    job.variables = ["PATH": Self.searchPath]
    for word in try service.take(all: "Environment").flatMap(UnitCommand.words) {
      if let (name, value) = word.cut(at: "=") { job.variables[name] = value }
    }
    job.keys += try service.take(all: "EnvironmentFile").map { ("EnvironmentFile", $0) }
    let statuses: [String] = try service.take(all: "SuccessExitStatus").flatMap(UnitCommand.words)
    carry(
      statuses.filter { Int($0) != nil }.joined(separator: " ").nonEmpty, as: "SuccessExitStatus")
    if let named = statuses.first(where: { Int($0) == nil }) {
      job.notes.append("SuccessExitStatus= takes only numbers, so \(named) is left out.")
    }
    if !statuses.isEmpty, lists.joined().count > 1 {
      job.notes.append("Any status but 0 now keeps its later commands from running.")
    }
    let type: String = try service.take("Type") ?? "simple"
    guard ["oneshot", "simple", "exec", "idle"].contains(type) else {
      throw Failure.input("a service of Type=\(type.printable) stays with systemd.")
    }
    let limit: String? =
      try type == "oneshot"
      ? service.take("TimeoutStartSec") ?? service.take("TimeoutSec")
      : service.take("RuntimeMaxSec")
    let timeout: Span? = try limit.flatMap { $0 == "infinity" ? nil : try Self.span($0) }
    carry(timeout.flatMap { $0 > .zero ? $0.description : nil } ?? "none", as: "Timeout")
  }

  private mutating func readSetting(_ service: inout UnitFile, isUsers: Bool) throws {
    let isDynamic: Bool = try service.take("DynamicUser").map(Bool.init(parsing:)) ?? false
    let user: String? = try service.take("User")
    job.user = isUsers || isDynamic ? nil : user ?? "root"
    let folder: Substring? = try service.take("WorkingDirectory")?.trimmingPrefix("-")
    carry(folder?.nonEmpty ?? (isUsers ? "~" : "/"), as: "WorkingDirectory")
    try carry(service.take("UMask") ?? "022", as: "UMask")
    if let nice = try service.take("Nice") {
      if nice.hasPrefix("-") { job.notes.append("Nice=\(nice) needs root, so it is left out.") }
      carry(nice.hasPrefix("-") ? nil : nice, as: "Nice")
    }
    if let memory = try service.take("MemoryMax"), memory != "infinity" {
      if memory.hasSuffix("%") { job.notes.append("MemoryMax= needs a size, so it is left out.") }
      carry(memory.hasSuffix("%") ? nil : memory, as: "MemoryMax")
    }
    carry("yes", as: "Journal")
  }

  private mutating func carry(_ value: (some CustomStringConvertible)?, as key: String) {
    if let value { job.keys.append((key, value.description)) }
  }

  /// A bare number is of seconds.
  private static func span(_ text: String) throws -> Span {
    try Span(parsing: text.allSatisfy(\.isNumber) ? text + "s" : text)
  }
}
