extension [String] {
  /// `a`, `a and b`, `a, b and c`.
  package var asEnglishList: String {
    guard count > 1, let last else { return joined() }
    return dropLast().joined(separator: ", ") + " and " + last
  }
}
