import PacerSystem

/// Reads the system's compiled zone files (RFC 9636), trusting none of their counts or indexes.
struct TZifReader {
  private struct Header {
    let isFirstVersion: Bool
    let indicators: Int
    let leapSeconds: Int
    let changes: Int
    let types: Int
    let abbreviationBytes: Int

    func bodySize(timeWidth: Int) -> Int {
      changes * (timeWidth + 1) + types * 6 + abbreviationBytes + leapSeconds * (timeWidth + 4)
        + indicators
    }
  }

  private var rest: ArraySlice<UInt8>

  static func rules(from bytes: [UInt8]) throws -> ZoneRules {
    var file = TZifReader(rest: bytes[...])
    var header: Header = try file.header()
    var timeWidth: Int = 4
    if !header.isFirstVersion {
      // Later versions repeat everything with 64-bit times.
      _ = try file.take(header.bodySize(timeWidth: timeWidth))
      header = try file.header()
      timeWidth = 8
    }
    guard header.leapSeconds == 0 else { throw unusable("counts leap seconds") }
    var body = TZifReader(rest: try file.take(header.bodySize(timeWidth: timeWidth)))
    let times: [Int] = try (0..<header.changes).map { _ in try body.signed(width: timeWidth) }
    let types: [Int] = try body.take(header.changes).map(Int.init)
    let offsets: [Int] = try (0..<header.types).map { _ in try body.offsetOfType() }
    guard let initialOffset = offsets.first, types.allSatisfy(offsets.indices.contains) else {
      throw unusable("refers to an offset that it lacks")
    }
    guard zip(times, times.dropFirst()).allSatisfy({ $0 < $1 }) else {
      throw unusable("has clock changes out of order")
    }
    return ZoneRules(
      initialOffset: initialOffset, changes: zip(times, types).map { ($0, offsets[$1]) },
      future: timeWidth == 8 ? try file.footer() : nil)
  }

  private mutating func header() throws -> Header {
    guard rest.starts(with: "TZif".utf8) else { throw Self.unusable("is not in TZif format") }
    let version: UInt8? = try take(20).dropFirst(4).first
    return try Header(
      isFirstVersion: version == 0, indicators: count() + count(), leapSeconds: count(),
      changes: count(), types: count(), abbreviationBytes: count())
  }

  private mutating func offsetOfType() throws -> Int {
    let offset: Int = try signed(width: 4)
    guard abs(offset) <= OffsetPeriod.widestOffset else {
      throw Self.unusable("has an impossible offset")
    }
    _ = try take(2)  // The daylight flag and the abbreviation do not affect the time.
    return offset
  }

  private mutating func footer() throws -> YearlyRule? {
    let newline = UInt8(ascii: "\n")
    guard rest.popFirst() == newline, let end = rest.firstIndex(of: newline) else {
      throw Self.unusable("is cut short")
    }
    guard let text = String(utf8: rest[..<end]).nonEmpty else { return nil }
    guard let rule = YearlyRule(text) else {
      throw Self.unusable("ends in the unreadable rule \(text.quoted)")
    }
    return rule
  }

  private mutating func count() throws -> Int { try take(4).reduce(0) { $0 << 8 | Int($1) } }

  private mutating func signed(width: Int) throws -> Int {
    let spareBits: Int = 64 - 8 * width
    let bits: Int = try take(width).reduce(0) { $0 << 8 | Int($1) }
    return (bits << spareBits) >> spareBits
  }

  private mutating func take(_ count: Int) throws -> ArraySlice<UInt8> {
    guard count <= rest.count else { throw Self.unusable("is cut short") }
    defer { rest.removeFirst(count) }
    return rest.prefix(count)
  }

  private static func unusable(_ reason: String) -> Failure {
    .work("the zone file \(reason)", remedy: ZoneDatabase.repair)
  }
}
