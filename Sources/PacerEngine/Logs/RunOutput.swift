import PacerSystem

/// Takes an attempt's output, less any secret, to the run's record, its log file and the journal.
struct RunOutput {
  private(set) var tail: OutputTail = .init()
  private let attempt: Attempt
  private let logs: JobLogs
  /// Nil once writing has failed. The run matters more than its log, so it goes on.
  private var file: LogFile?
  private var writer: LogFile.Writer?
  /// Whether the file is kept up to date from the first byte. Otherwise there is one only for
  /// output that the record has no room for.
  private let isLive: Bool
  /// One for standard output, and one for standard error.
  private var masks: [SecretMask]
  /// The unfinished line, if lines go to the journal.
  private var line: [UInt8]?

  private static let longestLine: Int = 4096

  init(of attempt: Attempt, isLive: Bool) {
    (self.attempt, self.isLive, logs) = (attempt, isLive, attempt.queue.catalog.services.logs)
    file = logs.file(of: attempt.run)
    masks = [logs.mask, logs.mask]
    line = logs.goesToJournal(under: attempt.queue.job.policy) && attempt.echo == nil ? [] : nil
    // An earlier store at this path may have had a run with the same number.
    usingFile { output in try output.file?.remove() }
  }

  /// Returns what may be shown of it. An empty chunk ends its stream.
  @discardableResult
  mutating func append(_ chunk: [UInt8], from stream: Int = 0) -> [UInt8] {
    let shown: [UInt8] = masks[stream].pass(chunk)
    guard !shown.isEmpty else { return [] }
    usingFile { try $0.write(shown) }
    tail.append(shown)
    for byte in line == nil ? [] : shown {
      if byte != UInt8(ascii: "\n") { line?.append(byte) }
      if byte == UInt8(ascii: "\n") || line?.count == Self.longestLine { relayLine() }
    }
    return shown
  }

  /// Returns the text for the run's record.
  mutating func finish() -> String {
    for stream in masks.indices { append([], from: stream) }
    relayLine()
    return tail.text
  }

  private mutating func write(_ chunk: [UInt8]) throws {
    if writer == nil, let file, isLive || tail.total + chunk.count > OutputTail.capacity {
      writer = try LogFile.Writer(to: file, limit: logs.perRun)
      try writer?.append(tail.bytes)
    }
    try writer?.append(chunk)
  }

  private mutating func relayLine() {
    guard let text = line, !text.isEmpty else { return }
    let run: Run = attempt.run
    attempt.location.log.relay(
      "output", ["job": run.job, "run": run.key, "line": String(utf8: text)])
    line = []
  }

  private mutating func usingFile(_ body: (inout RunOutput) throws -> Void) {
    do {
      try body(&self)
    } catch {
      (file, writer) = (nil, nil)
      let fields: JSON = ["job": attempt.run.job, "run": attempt.run.key, "error": "\(error)"]
      attempt.location.log.warn("the rest of the output gets no log file", fields)
    }
  }
}
