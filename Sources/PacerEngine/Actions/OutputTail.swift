import PacerSystem

/// The end of a run's output. Memory stays flat however much is printed.
struct OutputTail {
  private var bytes: [UInt8] = []
  private var total: Int = 0

  static let capacity: Int = 16 << 10

  mutating func append(_ chunk: [UInt8]) {
    total += chunk.count
    bytes += chunk[max(0, chunk.count - Self.capacity)...]
    if bytes.count > Self.capacity { bytes.removeFirst(bytes.count - Self.capacity) }
  }

  var text: String {
    let omitted: Int = total - bytes.count
    return (omitted > 0 ? "[\(omitted.counting("byte")) left out]\n" : "") + String(utf8: bytes)
  }
}
