import CLinux
import Glibc

/// A shell command in a process group of its own.
package final class ChildProcess {
  package enum Exit: Equatable {
    case status(Int)
    case signal(Int)
  }

  package let identity: ProcessIdentity?
  /// Its standard output and, if they were kept apart, its standard error.
  package let outputs: [Descriptor]
  private let pid: pid_t
  private var gate: Descriptor?

  /// The command starts only when a line comes on descriptor 3. If this process dies before it has
  /// recorded the child, the pipe closes and the command never runs.
  private static let launcher: String = #"read -r _ <&3 || exit 125; exec /bin/sh -c "$0" 3<&-"#

  package init(
    command: String, environment: [String: String], folder: String?, input: [UInt8],
    mergingOutput: Bool
  ) throws {
    // A file in memory, unlike a pipe, cannot fill up while the child is not reading.
    let stdin: Descriptor = try Descriptor(memfd_create("payload", 1), name: "the payload")
    try stdin.write(input)
    lseek(stdin.number, 0, SEEK_SET)
    let (gate, stdout): (Pipe, Pipe) = (try Pipe(), try Pipe())
    let stderr: Pipe? = mergingOutput ? nil : try Pipe()
    pid = try Self.spawn(
      ["/bin/sh", "-c", Self.launcher, command], environment: environment, folder: folder,
      descriptors: [stdin, stdout.writer, (stderr ?? stdout).writer, gate.reader])
    identity = ProcessIdentity(running: pid)
    outputs = [stdout.reader, stderr?.reader].compactMap { $0 }
    self.gate = gate.writer
  }

  /// Nothing that the command started outlives it.
  deinit {
    signalGroup(SIGKILL)
    _ = retryingInterrupts { waitpid(pid, nil, 0) }
  }

  package func release() throws {
    try gate?.write("\n".bytes)
    gate = nil
  }

  package func askToStop() { signalGroup(SIGTERM) }

  /// Leaves the child unreaped, so that its pid cannot pass to another group before `deinit`.
  package var exit: Exit? {
    var info: siginfo_t = siginfo_t()
    guard waitid(P_PID, id_t(pid), &info, WEXITED | WNOHANG | WNOWAIT) == 0,
      info._sifields._sigchld.si_pid == pid
    else { return nil }
    let code: Int = Int(info._sifields._sigchld.si_status)
    return info.si_code == CLD_EXITED ? .status(code) : .signal(code)
  }

  private func signalGroup(_ signal: Int32) { kill(-pid, signal) }

  /// `descriptors` become the child's 0, 1, 2 and 3, and it inherits no others.
  private static func spawn(
    _ words: [String], environment: [String: String], folder: String?, descriptors: [Descriptor]
  ) throws -> pid_t {
    var actions: posix_spawn_file_actions_t = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    for (target, source) in descriptors.enumerated() {
      posix_spawn_file_actions_adddup2(&actions, source.number, Int32(target))
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, Int32(descriptors.count))
    if let folder { posix_spawn_file_actions_addchdir_np(&actions, folder) }

    var attributes: posix_spawnattr_t = posix_spawnattr_t()
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    var signals: sigset_t = sigset_t()
    sigemptyset(&signals)
    posix_spawnattr_setsigmask(&attributes, &signals)
    sigfillset(&signals)
    posix_spawnattr_setsigdefault(&attributes, &signals)
    posix_spawnattr_setflags(
      &attributes, Int16(POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))

    let arguments: [UnsafeMutablePointer<CChar>?] = words.map { strdup($0) }
    let variables: [UnsafeMutablePointer<CChar>?] = environment.map { strdup("\($0)=\($1)") }
    defer { for text in arguments + variables { free(text) } }
    var pid: pid_t = 0
    let code: Int32 = posix_spawn(
      &pid, words[0], &actions, &attributes, arguments + [nil], variables + [nil])
    guard code == 0 else {
      throw Failure.system("cannot start the command in \(folder ?? ".")", code: code)
    }
    return pid
  }
}

private struct Pipe {
  let reader: Descriptor
  let writer: Descriptor

  init() throws {
    var ends: [Int32] = [-1, -1]
    guard pipe2(&ends, O_CLOEXEC) == 0 else { throw Failure.system("cannot open a pipe") }
    reader = try Descriptor(ends[0], name: "a pipe")
    writer = try Descriptor(ends[1], name: "a pipe")
  }
}
