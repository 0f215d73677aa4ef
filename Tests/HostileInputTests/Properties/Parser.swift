import PacerHTTP
import PacerSystem

/// A reader of outside input, and what must hold for any bytes that it is given.
struct Parser: Sendable, CustomStringConvertible {
  static let all: [Parser] = [
    .http, .json, .csv, .ini, .cron, .duration, .instant, .date, .tzif, .template, .message,
    .plan, .exercises, .hours, .column, .every, .phone, .hash, .language, .datedHours,
    .calendar, .crontab, .timer, .environment, .size, .mask,
  ]

  let name: String
  /// Sound input, from which mutations start.
  let samples: @Sendable () throws -> [[UInt8]]
  /// Pieces of the format, for mutations to insert.
  let words: [String]
  /// Throws a refusal, or a `Violation`.
  let check: @Sendable ([UInt8]) throws -> Void

  var description: String { name }

  /// The format's own words, and those that trouble any format.
  var fragments: [[UInt8]] {
    let text: [String] = [
      "0", "1", "7", "31", "59", "9999", "300000", "999999999999999999", "9223372036854775807",
      "-9223372036854775808", "1e308", "-", " ", "\n", "\r", "\0", "é", "٣", "\u{301}", "\u{FEFF}",
    ]
    let binary: [[UInt8]] = [[0x80], [0xC3], [0xFF, 0xFF, 0xFF, 0xFF], [0x7F, 0xFF, 0xFF, 0xFF]]
    return (words + text).map(\.bytes) + binary
  }

  /// Whether the input is accepted. Any error but a refusal is passed on.
  func accepts(_ input: [UInt8]) throws -> Bool { try unlessRefused { try check(input) } != nil }
}

extension Parser {
  init(
    _ name: String, samples: [String], words: [String],
    check: @escaping @Sendable (String) throws -> Void
  ) {
    self.init(
      name: name, samples: { samples.map(\.bytes) }, words: words,
      check: { try check(String(utf8: $0)) })
  }
}

struct Violation: Error, CustomStringConvertible {
  let description: String
}

/// What a parser has accepted must be usable, so an error in `holds` breaks the property too.
func require(_ property: String, _ holds: @autoclosure () throws -> Bool) throws {
  let isTrue: Bool
  do { isTrue = try holds() } catch { throw Violation(description: "\(property): \(error)") }
  guard isTrue else { throw Violation(description: "it is not true that \(property)") }
}

func requireRoundTrip<Value: Parsable & Equatable & CustomStringConvertible>(_ value: Value) throws
{
  try require("\(value) reads back as itself", Value(parsing: value.description) == value)
}

func unlessRefused<Value>(_ parse: () throws -> Value) throws -> Value? {
  do { return try parse() } catch  where error is Failure || error is ProtocolError { return nil }
}

/// Hands out `input` in pieces of `size` bytes, as a socket or a pipe might, and then nothing.
func pieces(of input: [UInt8], size: Int) -> () -> [UInt8] {
  var rest: ArraySlice<UInt8> = input[...]
  return {
    defer { rest = rest.dropFirst(size) }
    return Array(rest.prefix(size))
  }
}
