import CLinux
import CSupervisor
import Glibc

/// A program under a supervisor process, which adopts whatever the command orphans. No
/// descendant outlives this object, or this process.
package final class ChildProcess {
  package enum Exit: Equatable {
    case status(Int)
    case signal(Int)
  }

  /// The command's own process, which leads a process group.
  package private(set) var identity: ProcessIdentity?
  /// Its standard output and, if they were kept apart, its standard error.
  package let outputs: [Descriptor]
  /// Becomes readable when the command has ended. Read `exit` to learn how.
  package let control: Descriptor
  private let supervisor: OpaquePointer
  private let log: Log
  /// What the supervisor reads until the command has begun.
  private let texts: [CStrings]
  private var tree: ProcessTree?
  private var knownExit: Exit?

  /// Finds a program on the command's own `PATH`, or says in its output that it cannot.
  private static let finder: [String] = ["/bin/sh", "-c", #"exec "$@""#, "pacer"]
  private static let byProcess: __priority_which_t = .init(PRIO_PROCESS.rawValue)
  /// Makes the kernel pick a command before Pacer, or the app, when memory runs out.
  private static let expendability: String = "500"

  /// The command begins only at `release`. If this process dies before that, it never runs.
  package init(
    _ words: [String], environment: [String: String], folder: String?, umask: Int = 0o007,
    input: [UInt8], mergingOutput: Bool, log: Log
  ) throws {
    self.log = log
    let isFound: Bool = words.first.map { $0.hasPrefix("/") && access($0, X_OK) == 0 } ?? false
    let arguments = CStrings(isFound ? words : Self.finder + words)
    let variables = CStrings(environment.map { "\($0)=\($1)" })
    let place = CStrings([folder].compactMap { $0 })
    texts = [arguments, variables, place]
    do {
      // A file in memory, unlike a pipe, cannot fill up while the child is not reading.
      let stdin = try Descriptor(memfd_create("payload", 1), name: "the payload")
      try stdin.write(input)
      try stdin.seek(to: 0)
      let stdout = try Pipe()
      let stderr: Pipe? = mergingOutput ? nil : try Pipe()
      let link: Pipe = try Pipe { socketpair(AF_UNIX, stream_socket_kind, 0, $0) }
      let ends: [Descriptor] = [stdin, stdout.writer, (stderr ?? stdout).writer, link.writer]
      defer { withExtendedLifetime(ends) {} }
      guard
        let started = supervisor_start(
          arguments.list, variables.list, place.list[0], Int32(umask), ends.map(\.number))
      else { throw Failure.system("cannot start the command") }
      supervisor = started
      outputs = [stdout.reader, stderr?.reader].compactMap { $0 }
      control = link.reader
    }
    // Only a lack of descriptors keeps the supervisor from answering.
    let pid: Int32 = nextReport() ?? -EMFILE
    guard pid > 0 else {
      throw Failure.system("cannot start the command in \(folder ?? ".")", code: -pid)
    }
    identity = ProcessIdentity(running: pid)
  }

  deinit {
    shutdown(control.number, Int32(SHUT_RDWR))
    guard supervisor_finish(supervisor) != 0 else { return }
    do {
      try identity?.killGroup()
    } catch {
      log.warn("a command may have outlived its supervisor", ["error": "\(error)"])
    }
  }

  /// Call it before `release`, so that all which the command starts inherits it.
  package func giveWay(niceness: Int) throws {
    guard let pid = identity?.pid else { return }
    // Only root may lower either figure, so one that is higher already stays.
    if niceness > max(0, getpriority(Self.byProcess, 0)),
      setpriority(Self.byProcess, id_t(pid), Int32(niceness)) != 0
    {
      throw Failure.system("cannot set the command's priority")
    }
    do {
      try Files.overwrite(Self.expendability.bytes, at: "/proc/\(pid)/oom_score_adj")
    } catch {
      log.debug("the command keeps Pacer's place when memory runs out", ["error": "\(error)"])
    }
  }

  /// Whether the command and its descendants together hold more memory than this.
  package func holdsMore(than limit: ByteSize) throws -> Bool {
    tree = tree ?? identity.flatMap { ProcessTree(underParentOf: $0.pid) }
    return try tree?.holdsMore(than: limit) ?? false
  }

  package func release() throws {
    guard send(control.number, [UInt8(0)], 1, Int32(MSG_NOSIGNAL)) == 1 else {
      throw Failure.system("cannot start the command")
    }
  }

  /// Sends SIGTERM to every descendant. A failure to send is ignored: it means that the supervisor
  /// has gone, which `exit` reports.
  package func askToStop() { send(control.number, [UInt8(0)], 1, Int32(MSG_NOSIGNAL)) }

  /// Sends SIGTERM to the command's own process, and leaves the rest to that.
  package func askLeaderToStop() {
    if exit == nil, let identity, identity.isSeenRunning { kill(identity.pid, SIGTERM) }
  }

  /// Nil while the command's own process runs.
  package var exit: Exit? {
    if knownExit == nil, waitUntilReadable([control], milliseconds: 0) {
      let status = Int(nextReport() ?? SIGKILL)
      knownExit = status & 0x7F == 0 ? .status(status >> 8) : .signal(status & 0x7F)
    }
    return knownExit
  }

  /// Nil if the supervisor has gone.
  private func nextReport() -> Int32? {
    var number: Int32 = 0
    let size: Int = MemoryLayout<Int32>.size
    let count: Int = retryingInterrupts { recv(control.number, &number, size, Int32(MSG_WAITALL)) }
    return count == size ? number : nil
  }
}

/// A list of C strings that ends in NULL.
private final class CStrings {
  let list: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>
  private let count: Int

  init(_ texts: [String]) {
    count = texts.count
    list = .allocate(capacity: count + 1)
    list.initialize(from: texts.map { strdup($0) } + [nil], count: count + 1)
  }

  deinit {
    for index in 0..<count { free(list[index]) }
    list.deallocate()
  }
}

private struct Pipe {
  let reader: Descriptor
  let writer: Descriptor

  init(open: (UnsafeMutablePointer<Int32>) -> Int32 = { pipe2($0, O_CLOEXEC) }) throws {
    var ends: [Int32] = [-1, -1]
    guard open(&ends) == 0 else { throw Failure.system("cannot open a pipe") }
    reader = try Descriptor(ends[0], name: "a pipe")
    writer = try Descriptor(ends[1], name: "a pipe")
  }
}
