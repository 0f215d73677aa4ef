import PacerSystem

/// The end of a run's output. Memory stays flat however much is printed.
struct OutputTail {
  private(set) var bytes: [UInt8] = []
  private(set) var total: Int = 0

  static let capacity: Int = 16 << 10

  mutating func append(_ chunk: [UInt8]) {
    total += chunk.count
    bytes += chunk[max(0, chunk.count - Self.capacity)...]
    if bytes.count > Self.capacity { bytes.removeFirst(bytes.count - Self.capacity) }
  }

  /// Counts bytes that came before any that are appended.
  mutating func skip(_ count: Int) { total += count }

  var text: String {
    (total > bytes.count ? Self.gap(of: total - bytes.count) : "") + String(utf8: bytes)
  }

  static func gap(of count: Int) -> String { "[\(count.counting("byte")) left out]\n" }
}
