import Glibc

/// Names one process for all time. A pid alone is reused within a boot, across boots, and in each
/// PID namespace.
package struct ProcessIdentity: Hashable, Sendable, RawRepresentable {
  package let bootID: String
  package let pid: Int32
  package let startTicks: String
  /// Nil in a name that release 1 stored.
  private let namespace: String?

  package static var current: ProcessIdentity { Thread.standIn?.process ?? own }

  private static let own: ProcessIdentity = .init(
    bootID: currentBootID, pid: getpid(), startTicks: status(of: "self")?.startTicks ?? "0",
    namespace: currentNamespace)

  private static let currentBootID: String =
    procFile("sys/kernel/random/boot_id")?.trimmed ?? "unknown"

  private static let currentNamespace: String? = Files.status(of: "/proc/self/ns/pid").map {
    String($0.identity.inode)
  }

  /// Nil if no such process is running.
  package init?(running pid: Int32) {
    guard let status = Self.status(of: String(pid)), !status.isZombie else { return nil }
    self.init(
      bootID: Self.currentBootID, pid: pid, startTicks: status.startTicks,
      namespace: Self.currentNamespace)
  }

  package init?(rawValue: String) {
    let parts: [String] = rawValue.split(separator: ":").map(String.init)
    guard (3...4).contains(parts.count), let pid = Int32(parts[1]), pid > 0 else { return nil }
    self.init(bootID: parts[0], pid: pid, startTicks: parts[2], namespace: parts.dropFirst(3).first)
  }

  private init(bootID: String, pid: Int32, startTicks: String, namespace: String?) {
    self.bootID = bootID
    self.pid = pid
    self.startTicks = startTicks
    self.namespace = namespace
  }

  package var rawValue: String {
    "\(bootID):\(pid):\(startTicks)" + (namespace.map { ":\($0)" } ?? "")
  }

  /// Whether its pid means the same process here.
  private var isLocal: Bool {
    bootID == Self.currentBootID && (namespace == nil || namespace == Self.currentNamespace)
  }

  /// False says nothing about a process of another PID namespace, which cannot be seen from here.
  package var isSeenRunning: Bool {
    guard isLocal else { return false }
    if let status = Self.status(of: String(pid)) {
      return !status.isZombie && status.startTicks == startTicks
    }
    // /proc may hide the process, or be unreadable for lack of descriptors. Signal 0 still tells
    // whether the pid exists.
    return kill(pid, 0) == 0 || errno == EPERM
  }

  /// Kills what is left of the process group that this process led. A pid is not reused while its
  /// group has members, so if another process now has the pid, the group is already gone.
  package func killGroup() throws {
    guard isLocal, pid > 1 else { return }
    let isPidReused: Bool = !isSeenRunning && ProcessIdentity(running: pid) != nil
    guard !isPidReused else { return }
    guard kill(-pid, SIGKILL) == 0 || errno == ESRCH else {
      throw Failure.system("cannot end process group \(pid)")
    }
  }

  private static func status(of process: String) -> (isZombie: Bool, startTicks: String)? {
    guard let fields = statusFields(of: process), fields.count > 20 else { return nil }
    return (fields[1] == "Z", String(fields[20]))
  }

  /// Those of `stat`, from the end of the command's name, which may hold spaces and brackets.
  static func statusFields(of process: String) -> [Substring]? {
    guard let text = procFile("\(process)/stat"),
      let nameEnd = text.utf8.lastIndex(of: UInt8(ascii: ")"))
    else {
      return nil
    }
    return text.utf8[nameEnd...].split(separator: UInt8(ascii: " ")).map(Substring.init)
  }

  /// Nil if the entry cannot be read, which is normal for a process that has ended.
  static func procFile(_ name: String) -> String? {
    (try? Files.read("/proc/\(name)", limit: 65_536)).map { String(utf8: $0) }
  }
}
