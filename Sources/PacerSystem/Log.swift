import Glibc
import Synchronization

/// Structured lines on standard error. Callers pass ids and causes, never secrets or addresses.
package enum Log {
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
    var level: Level = .warning
    var format: Format = .text
    var timestamp: @Sendable () -> String = { "" }
  }

  private static let style: Mutex<Style> = Mutex(Style())

  /// systemd names the journal's stream, which tells it apart from an inherited variable.
  private static let isJournal: Bool = {
    var info: stat = stat()
    return fstat(STDERR_FILENO, &info) == 0
      && Environment["JOURNAL_STREAM"] == "\(info.st_dev):\(info.st_ino)"
  }()

  package static func configure(
    level: Level, format: Format, timestamp: @escaping @Sendable () -> String
  ) {
    style.withLock { $0 = Style(level: level, format: format, timestamp: timestamp) }
  }

  package static func error(_ text: String, _ fields: JSON = [:]) { write(.error, text, fields) }
  package static func warn(_ text: String, _ fields: JSON = [:]) { write(.warning, text, fields) }
  package static func info(_ text: String, _ fields: JSON = [:]) { write(.info, text, fields) }
  package static func debug(_ text: String, _ fields: JSON = [:]) { write(.debug, text, fields) }

  private static func write(_ level: Level, _ text: String, _ fields: JSON) {
    let style: Style = style.withLock { $0 }
    guard level.journalPriority <= style.level.journalPriority else { return }
    let line: String
    switch style.format {
    case .json:
      let head: JSON = ["time": style.timestamp(), "level": level, "message": text]
      line = head.merging(fields).text
    case .text:
      let head: [String] = isJournal ? [] : [style.timestamp(), level.rawValue]
      line = (head + [text.printable] + fields.fields.compactMap(pair)).joined(separator: " ")
    }
    if let standIn = Thread.standIn { return standIn.log(line) }
    // If standard error itself is broken, there is nowhere left to say so.
    _ = writeAll(((isJournal ? "<\(level.journalPriority)>" : "") + line + "\n").bytes, to: 2)
  }

  private static func pair(_ field: JSON.Field) -> String? {
    guard let plain = field.value.plainText.nonEmpty else { return nil }
    let isBare: Bool = plain.utf8.allSatisfy { $0 > 0x22 && $0 < 0x7F }
    return "\(field.name)=\(isBare ? plain : field.value.text)"
  }
}
