import PacerTime
import Testing

struct SpanTests {
  @Test(arguments: [
    ("90s", "1m30s"), ("15m", "15m"), ("1h30m", "1h30m"), ("2w", "14d"), ("500ms", "500ms"),
    ("10 min", "10m"), (" 2 Hours ", "2h"), ("1 day 1 sec", "1d1s"), ("1.5h", "1h30m"), ("0", "0s"),
  ])
  func readsAndWrites(text: String, expected: String) throws {
    #expect(try Span(parsing: text).description == expected)
  }

  @Test(arguments: [
    ("30", "without a unit"), ("1h30", "without a unit"), ("-5m", "negative"),
    ("1M", "minutes or months"), ("1 month", "in ms, s, m, h, d or w"), ("", "not a length"),
    ("999999999999999999w", "over 9,999 years"),
  ])
  func refuses(text: String, reason: String) throws {
    #expect(try refusal(of: text, as: Span.self).contains(reason))
  }

  @Test(arguments: [
    ("3d4h10m", "3d4h"), ("2d5m", "2d"), ("59m59s700ms", "1h"), ("1h30m40s", "1h31m"),
    ("250ms", "250ms"), ("0", "0s"),
  ])
  func roundsToTwoUnits(text: String, expected: String) throws {
    #expect(try Span(parsing: text).rounded == expected)
  }

  @Test func convertsToUnits() {
    let span = Span.milliseconds(60_500)
    #expect([span.wholeSeconds, span.secondsRoundedUp] == [60, 61])
    #expect([span.wholeMinutes, span.minutesRoundedUp] == [1, 2])
    #expect(span.inSeconds == 60.5)
    #expect(Span.minutes(15).minutesRoundedUp == 15)
    #expect(Span.hours(47).wholeDays == 1)
    #expect((Span.zero - span).rounded == "-1m1s")
  }

  @Test func saturates() {
    let (longest, shortest) = (Span(milliseconds: .max), Span(milliseconds: .min))
    #expect(longest + longest == longest)
    #expect(shortest - longest == shortest)
    #expect(longest * -2 == shortest)
    #expect(shortest * -1 == longest)
    #expect(shortest.description == "-106751991167d7h12m55s808ms")
    #expect(longest.rounded == "106751991167d7h")
  }
}
