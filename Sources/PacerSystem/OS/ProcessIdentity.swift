import Glibc

/// Names one process for all time. A pid alone is reused, within a boot and across boots.
package struct ProcessIdentity: Hashable, Sendable, RawRepresentable {
  package let bootID: String
  package let pid: Int32
  package let startTicks: String

  package static var current: ProcessIdentity { Thread.standIn?.process ?? own }

  private static let own: ProcessIdentity =
    ProcessIdentity(running: getpid())
    ?? ProcessIdentity(bootID: currentBootID, pid: getpid(), startTicks: "0")

  private static let currentBootID: String =
    procFile("sys/kernel/random/boot_id")?.trimmed ?? "unknown"

  /// Nil if no such process is running.
  package init?(running pid: Int32) {
    // The command name comes first and may itself hold spaces and brackets.
    guard let status = Self.procFile("\(pid)/stat"), let nameEnd = status.lastIndex(of: ")") else {
      return nil
    }
    let fields: [Substring] = status[nameEnd...].split(separator: " ")
    guard fields.count > 20, fields[1] != "Z" else { return nil }
    self.init(bootID: Self.currentBootID, pid: pid, startTicks: String(fields[20]))
  }

  package init?(rawValue: String) {
    let parts: [Substring] = rawValue.split(separator: ":")
    guard parts.count == 3, let pid = Int32(parts[1]), pid > 0 else { return nil }
    self.init(bootID: String(parts[0]), pid: pid, startTicks: String(parts[2]))
  }

  private init(bootID: String, pid: Int32, startTicks: String) {
    self.bootID = bootID
    self.pid = pid
    self.startTicks = startTicks
  }

  package var rawValue: String { "\(bootID):\(pid):\(startTicks)" }

  package var isFromThisBoot: Bool { bootID == Self.currentBootID }

  package var isAlive: Bool {
    if let standIn = Thread.standIn { return standIn.isAlive(self) }
    guard isFromThisBoot else { return false }
    if let running = ProcessIdentity(running: pid) { return running == self }
    // /proc may hide other users' processes, but the kernel still admits that they exist.
    return kill(pid, 0) != 0 && errno == EPERM
  }

  /// Kills what is left of the process group that this process led. A pid is not reused while its
  /// group has members, so a stranger under the same pid means that the group is gone.
  package func killGroup() throws {
    guard isFromThisBoot, pid > 1, ProcessIdentity(running: pid) ?? self == self else { return }
    guard kill(-pid, SIGKILL) == 0 || errno == ESRCH else {
      throw Failure.system("cannot end process group \(pid)")
    }
  }

  /// An unreadable entry is an answer here, not an error: the process has gone.
  private static func procFile(_ name: String) -> String? {
    (try? Files.read("/proc/\(name)", limit: 65_536)).map { String(utf8: $0) }
  }
}
