import Glibc
import PacerSystem
import Synchronization

/// The descriptors to which a run's output is copied for an admin who is watching. The run goes on
/// whatever becomes of them, since its log has the output too.
package final class Echo: Sendable {
  package let output: Int32
  let errors: Int32
  private let fault: Mutex<Failure?> = Mutex(nil)

  package init(output: Int32, errors: Int32) {
    self.output = output
    self.errors = errors
  }

  /// Throws if output was lost other than by the reader's own choice, as with `head`.
  package func check() throws {
    guard let fault = fault.withLock({ $0 }) else { return }
    throw Failure.work(fault.cause, remedy: "'pacer logs' has it.")
  }

  /// Waits for a slow reader until `givesUp` says so. False if no more should be written there.
  package func write(_ bytes: [UInt8], to descriptor: Int32, unless givesUp: () -> Bool) -> Bool {
    for start in stride(from: 0, to: bytes.count, by: Int(PIPE_BUF)) {
      while !waitUntilWritable(descriptor, milliseconds: 50) {
        guard givesUp() else { continue }
        fault.withLock { $0 = .work("the output was cut short by a stop") }
        return false
      }
      guard writeAll(Array(bytes[start...].prefix(Int(PIPE_BUF))), to: descriptor) else {
        let code: Int32 = errno
        if code != EPIPE { fault.withLock { $0 = .system("cannot write the output", code: code) } }
        return false
      }
    }
    return true
  }

  func note(_ line: String) { _ = writeAll((line + "\n").bytes, to: errors) }

  func show(_ text: String) {
    let line: String = text.isEmpty || text.hasSuffix("\n") ? text : text + "\n"
    _ = write(line.bytes, to: output) { false }
  }
}
