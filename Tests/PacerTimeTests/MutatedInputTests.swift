import PacerSystem
import Testing

@testable import PacerTime

/// Whatever the input, a parser refuses it with a `Failure` or gives a value that is safe to use.
struct MutatedInputTests {
  private static let fragments = [
    "", "0", "1", "7", "9", "31", "59", "9999", "999999999999999999", "9223372036854775808", "-",
    "+", "*", "/", ",", "#", "L", ":", ".", " ", "Z", "w", "ms", "@", "\0", "é", "٣", "SUN",
  ].map(\.bytes)

  @Test func instants() throws {
    let seeds = ["2027-02-01T09:30:00.250+02:00", "0001-01-01 00:00Z", "9999-12-31T23:59:59Z"]
    try survivors(of: seeds) { (instant: Instant) throws in
      #expect(try at(instant.description) == instant)
    }
  }

  @Test func spans() throws {
    try survivors(of: ["1h30m", "2 weeks", "1.5d 500ms"]) { (span: Span) throws in
      #expect(try Span(parsing: span.description) == span)
    }
  }

  @Test func schedules() throws {
    let zone = try Zone(parsing: "Australia/Lord_Howe")
    let starts = [.earliest, try at("2027-04-03T14:45Z"), Instant.latest - .days(1)]
    let seeds = ["*/5 1-3 1,L JAN-DEC/2 MON#2", "30 2 29 2 5L", "0 0 * * *", "@every 90s"]
    try survivors(of: seeds) { (schedule: Schedule) in
      #expect(schedule.inWords.hasPrefix("at ") || schedule.inWords.hasPrefix("every "))
      for start in starts { #expect(schedule.next(after: start, in: zone) ?? .latest > start) }
    }
  }

  @Test func zoneFiles() throws {
    var random = SeededGenerator(state: 2)
    let extremes: [[UInt8]] = [[0], [0x80], [0xFF, 0xFF, 0xFF, 0xFF], [0x7F, 0xFF, 0xFF, 0xFF]]
    var accepted = 0
    for original in try ["Asia/Riyadh", "Antarctica/Troll", "Etc/UTC"].map(zoneFile) {
      for length in stride(from: 0, to: original.count, by: 7) {
        #expect(throws: Failure.self) { try TZifReader.rules(from: Array(original[..<length])) }
      }
      for _ in 0..<1000 {
        let bytes = random.mutate(original, with: extremes + Self.fragments)
        guard let rules = try unlessRefused({ try TZifReader.rules(from: bytes) }) else { continue }
        accepted += 1
        try check(rules)
      }
    }
    #expect(accepted > 100)
  }

  @Test func closingRules() throws {
    var random = SeededGenerator(state: 3)
    let seeds = ["<-02>2<-01>,M3.5.0/-1,M10.5.0/167", "AAA-24:59BBB24,J365/160,0/-160"]
    let rules = (0..<4000).compactMap {
      YearlyRule(String(utf8: random.mutate(seeds[$0 % 2].bytes, with: Self.fragments)))
    }
    #expect(rules.count > 100)
    for rule in rules { try check(ZoneRules(initialOffset: 0, future: rule)) }
  }

  private func check(_ rules: ZoneRules) throws {
    let anchor = MonthAnchor(day: 1, zone: Zone(name: "Mutated", rules: rules))
    for instant in [.earliest, try at("2040-01-01"), Instant.latest - .seconds(1)] {
      let period = rules.period(at: instant.seconds)
      #expect(period.start <= instant.seconds && instant.seconds < period.end)
      #expect(anchor.boundary(atOrBefore: instant) <= instant)
      #expect(anchor.boundary(after: instant) > instant)
    }
  }

  private func survivors<Value: Parsable>(of seeds: [String], check: (Value) throws -> Void) throws
  {
    var random = SeededGenerator(state: 4)
    var accepted = 0
    for round in 0..<5000 {
      let text = String(utf8: random.mutate(seeds[round % seeds.count].bytes, with: Self.fragments))
      guard let value = try unlessRefused({ try Value(parsing: text) }) else { continue }
      accepted += 1
      try check(value)
    }
    #expect((100..<5000).contains(accepted))
  }

  private func unlessRefused<Value>(_ parse: () throws -> Value) throws -> Value? {
    do { return try parse() } catch is Failure { return nil }
  }
}
