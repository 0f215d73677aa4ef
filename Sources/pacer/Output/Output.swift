import Glibc
import PacerSystem

/// Results go to standard output, and everything else to standard error.
enum Output {
  /// The reader of a pipe has seen enough, as `head` does. That is no failure.
  struct ReaderLeft: Error {}

  static var canAsk: Bool { isatty(STDIN_FILENO) == 1 }
  static var canShowProgress: Bool { isatty(STDERR_FILENO) == 1 }

  static func line(_ text: String) throws { try write(text + "\n") }

  static func write(_ text: String) throws { try write(text.bytes) }

  static func write(_ bytes: [UInt8]) throws {
    guard !writeAll(bytes, to: STDOUT_FILENO) else { return }
    if errno == EPIPE { throw ReaderLeft() }
    throw Failure.system("cannot write the output")
  }

  static func note(_ text: String) { writeError(text + "\n") }

  /// Rewrites one line on a terminal, and does nothing elsewhere. Empty text clears the line.
  static func progress(_ text: String) {
    if canShowProgress { writeError("\r\u{1B}[K" + text) }
  }

  private static func writeError(_ text: String) {
    // If standard error itself is broken, there is nowhere left to say so.
    _ = writeAll(text.bytes, to: STDERR_FILENO)
  }
}
