extension FixedWidthInteger where Self: SignedInteger {
  func saturatingSum(_ other: Self) -> Self {
    let (sum, overflowed): (Self, Bool) = addingReportingOverflow(other)
    return overflowed ? (other < 0 ? .min : .max) : sum
  }

  func saturatingDifference(_ other: Self) -> Self {
    let (difference, overflowed): (Self, Bool) = subtractingReportingOverflow(other)
    return overflowed ? (other < 0 ? .max : .min) : difference
  }

  func saturatingProduct(_ other: Self) -> Self {
    let (product, overflowed): (Self, Bool) = multipliedReportingOverflow(by: other)
    return overflowed ? ((self < 0) == (other < 0) ? .max : .min) : product
  }
}

extension Int {
  /// Division by a positive number that rounds towards the past, also before 1970.
  func floored(by divisor: Int) -> Int { self / divisor - (self % divisor < 0 ? 1 : 0) }

  func roundedUp(by divisor: Int) -> Int { self / divisor + (self % divisor > 0 ? 1 : 0) }

  /// The remainder that is never negative.
  func modulo(_ divisor: Int) -> Int { self % divisor + (self % divisor < 0 ? divisor : 0) }
}
