/// A length of time, in which a day is always 24 hours. Arithmetic saturates instead of trapping.
package struct Span: Hashable, Comparable, Sendable {
  package static let zero: Span = .init(milliseconds: 0)

  package let milliseconds: Int64

  package init(milliseconds: Int64) { self.milliseconds = milliseconds }

  package static func milliseconds(_ count: Int) -> Span { Span(milliseconds: Int64(count)) }
  package static func seconds(_ count: Int) -> Span { Span(milliseconds: 1000) * count }
  package static func minutes(_ count: Int) -> Span { Span(milliseconds: 60_000) * count }
  package static func hours(_ count: Int) -> Span { Span(milliseconds: 3_600_000) * count }
  package static func days(_ count: Int) -> Span { Span(milliseconds: 86_400_000) * count }

  package var wholeSeconds: Int { Int(milliseconds / 1000) }
  package var wholeMinutes: Int { Int(milliseconds / 60_000) }
  package var wholeDays: Int { Int(milliseconds / 86_400_000) }
  package var secondsRoundedUp: Int { Int(milliseconds).roundedUp(by: 1000) }
  package var minutesRoundedUp: Int { Int(milliseconds).roundedUp(by: 60_000) }
  package var inSeconds: Double { Double(milliseconds) / 1000 }

  package static func < (left: Span, right: Span) -> Bool { left.milliseconds < right.milliseconds }

  package static func + (left: Span, right: Span) -> Span {
    Span(milliseconds: left.milliseconds.saturatingSum(right.milliseconds))
  }

  package static func - (left: Span, right: Span) -> Span {
    Span(milliseconds: left.milliseconds.saturatingDifference(right.milliseconds))
  }

  package static func * (span: Span, factor: Int) -> Span {
    Span(milliseconds: span.milliseconds.saturatingProduct(Int64(factor)))
  }
}
