import Foundation
import PacerSystem
import PacerTime
import Testing

/// The rows of a file in Vectors, without its header.
func vectors(_ name: String) throws -> [[String]] {
  let path = "\(Files.folder(of: #filePath))/Vectors/\(name).tsv"
  let lines = try String(contentsOfFile: path, encoding: .utf8).split(separator: "\n")
  try #require(lines.count > 1)
  return lines.dropFirst().map { $0.components(separatedBy: "\t") }
}

func at(_ text: String) throws -> Instant { try Instant(parsing: text) }

/// The message with which `text` is refused.
func refusal<Value: Parsable>(of text: String, as _: Value.Type) throws -> String {
  let failure = try #require(throws: Failure.self, "\(text)") { try Value(parsing: text) }
  #expect(failure.kind == .input)
  #expect(failure.remedy != nil, "\(failure)")
  return failure.description
}

func zoneFile(_ name: String) throws -> [UInt8] {
  try Files.read("\(ZoneDatabase.folder)/\(name)", limit: 1 << 20)
}

/// The same numbers on every run, so that a failure repeats.
struct SeededGenerator: RandomNumberGenerator {
  var state: UInt64

  mutating func next() -> UInt64 {
    state = state &* 6_364_136_223_846_793_005 &+ 1
    return state ^ (state >> 32)
  }

  mutating func instant(from start: Instant, within span: Span) -> Instant {
    start + Span(milliseconds: .random(in: 0...span.milliseconds, using: &self))
  }
}
