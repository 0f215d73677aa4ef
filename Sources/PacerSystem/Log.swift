import Glibc
import Synchronization

/// Structured lines on standard error. Callers pass ids and causes, never secrets or addresses.
package final class Log: Sendable {
  package enum Level: String, Choice {
    case error, warning, info, debug

    package static let noun: String = "log level"

    fileprivate var journalPriority: Int {
      switch self {
      case .error: 3
      case .warning: 4
      case .info: 6
      case .debug: 7
      }
    }
  }

  package enum Format: String, Choice {
    case text, json

    package static let noun: String = "log format"
  }

  private struct Style: Sendable {
    /// Nil for silence.
    let level: Level?
    let format: Format
  }

  private let style: Mutex<Style>
  private let timestamp: @Sendable () -> String

  /// Whether standard error is the journal. `JOURNAL_STREAM` may merely be inherited, so the device
  /// and inode that it names are compared with those of standard error.
  private static let isJournal: Bool = {
    var info = stat()
    return fstat(STDERR_FILENO, &info) == 0
      && Environment["JOURNAL_STREAM"] == "\(info.st_dev):\(info.st_ino)"
  }()

  /// With no `level`, nothing is written.
  package init(level: Level?, format: Format, timestamp: @escaping @Sendable () -> String) {
    style = Mutex(Style(level: level, format: format))
    self.timestamp = timestamp
  }

  /// For a daemon that has read its settings again.
  package func configure(level: Level, format: Format) {
    style.withLock { $0 = Style(level: level, format: format) }
  }

  package func error(_ text: String, _ fields: JSON = [:]) { write(.error, text, fields) }
  package func warn(_ text: String, _ fields: JSON = [:]) { write(.warning, text, fields) }
  package func info(_ text: String, _ fields: JSON = [:]) { write(.info, text, fields) }
  package func debug(_ text: String, _ fields: JSON = [:]) { write(.debug, text, fields) }

  /// For what an admin has asked to have in the log, whatever its level.
  package func relay(_ text: String, _ fields: JSON) { write(.info, text, fields, isWanted: true) }

  /// `text` as standard error should have it, so that the journal files it as an error.
  package static func asError(_ text: String) -> String {
    isJournal ? "<\(Level.error.journalPriority)>" + text.replacing("\n", with: " ") : text
  }

  private func write(_ level: Level, _ text: String, _ fields: JSON, isWanted: Bool = false) {
    let style: Style = style.withLock { $0 }
    guard let threshold = style.level,
      isWanted || level.journalPriority <= threshold.journalPriority
    else { return }
    let line: String
    switch style.format {
    case .json:
      let head: JSON = ["time": timestamp(), "level": level, "message": text]
      line = head.merging(fields).text
    case .text:
      let head: [String] = Self.isJournal ? [] : [timestamp(), level.rawValue]
      line = (head + [text.printable] + fields.fields.compactMap(Self.pair)).joined(separator: " ")
    }
    if let standIn = Thread.standIn { return standIn.log(line) }
    // If standard error itself is broken, there is nowhere left to say so.
    _ = writeAll(((Self.isJournal ? "<\(level.journalPriority)>" : "") + line + "\n").bytes, to: 2)
  }

  private static func pair(_ field: JSON.Field) -> String? {
    guard let plain = field.value.plainText.nonEmpty else { return nil }
    let isBare: Bool = plain.utf8.allSatisfy { $0 > 0x22 && $0 < 0x7F }
    return "\(field.name)=\(isBare ? plain : field.value.text)"
  }
}
