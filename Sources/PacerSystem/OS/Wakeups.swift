import CLinux
import Glibc

/// Lets any thread wake one that is waiting in `waitUntilReadable`.
package final class Wakeup: Sendable {
  package let descriptor: Descriptor

  package init() throws {
    let flags = Int32(EFD_CLOEXEC | EFD_NONBLOCK)
    descriptor = try Descriptor(eventfd(0, flags), name: "a wake-up channel")
  }

  package func wake() { eventfd_write(descriptor.number, 1) }

  /// Whether `wake()` was called since the last reset.
  @discardableResult
  package func reset() -> Bool { drain(descriptor) }
}

/// Becomes readable when any process writes to a file.
package final class FileWatch: Sendable {
  package let descriptor: Descriptor

  package init(path: String) throws {
    let flags = Int32(IN_CLOEXEC | IN_NONBLOCK)
    descriptor = try Descriptor(inotify_init1(flags), name: "a watch on \(path)")
    guard inotify_add_watch(descriptor.number, path, UInt32(IN_MODIFY)) >= 0 else {
      throw Failure.system("cannot watch \(path)")
    }
  }

  /// Whether the file was written since the last call.
  package func reset() -> Bool { drain(descriptor) }
}

/// Tells long work when to stop.
package protocol StopRequest: Sendable {
  /// Becomes readable when a stop is asked for, if there is such a thing to wait on.
  var wakeup: Descriptor? { get }

  /// Whether a stop has been asked for since the last call.
  func takeStop() -> Bool
}

extension StopRequest {
  /// For long work to call between its steps, so that it can clear up when interrupted.
  package func checkStop() throws {
    if takeStop() { throw Failure.work("interrupted", remedy: "Nothing was changed.") }
  }
}

extension Signals: StopRequest {
  package var wakeup: Descriptor? { descriptor }

  package func takeStop() -> Bool { next().map { $0 == .stop || !outlivesTerminal } ?? false }
}

/// Takes signals as readable data, so that they act between batches and never inside one.
package final class Signals: Sendable {
  package enum Signal: Sendable {
    case stop, reload
  }

  package let descriptor: Descriptor
  /// As under `nohup`. A blocked signal is delivered even if it was to be ignored.
  private let outlivesTerminal: Bool

  /// Create this before any thread: threads inherit the signal mask.
  package init() throws {
    var hangUp = sigaction()
    sigaction(SIGHUP, nil, &hangUp)
    outlivesTerminal = hangUp.__sigaction_handler.sa_handler != nil
    var set = sigset_t()
    sigemptyset(&set)
    for number in [SIGTERM, SIGINT, SIGHUP] { sigaddset(&set, number) }
    pthread_sigmask(SIG_BLOCK, &set, nil)
    let flags = Int32(SFD_CLOEXEC | SFD_NONBLOCK)
    descriptor = try Descriptor(signalfd(-1, &set, flags), name: "a signal channel")
  }

  package func next() -> Signal? {
    var info = signalfd_siginfo()
    guard read(descriptor.number, &info, MemoryLayout.size(ofValue: info)) > 0 else { return nil }
    return info.ssi_signo == SIGHUP ? .reload : .stop
  }
}

/// Returns when one of the descriptors has data, or after the timeout.
@discardableResult
package func waitUntilReadable(_ descriptors: [Descriptor], milliseconds: Int64) -> Bool {
  var watched: [pollfd] = descriptors.map {
    pollfd(fd: $0.number, events: Int16(POLLIN), revents: 0)
  }
  return poll(&watched, nfds_t(watched.count), Int32(clamping: max(0, milliseconds))) > 0
}

/// Returns when the descriptor has room or its reader has gone, or after the timeout.
package func waitUntilWritable(_ descriptor: Int32, milliseconds: Int32) -> Bool {
  var watched = pollfd(fd: descriptor, events: Int16(POLLOUT), revents: 0)
  return poll(&watched, 1, milliseconds) > 0
}

private func drain(_ descriptor: Descriptor) -> Bool {
  withUnsafeTemporaryAllocation(byteCount: 4096, alignment: 8) { buffer in
    read(descriptor.number, buffer.baseAddress, buffer.count) > 0
  }
}
