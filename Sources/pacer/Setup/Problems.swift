import PacerSystem

/// The mistakes in an admin's files. Loading stops at the first, so this loads again without the
/// line or file to blame, until nothing new turns up.
struct Problems {
  private var failures: [Failure] = []

  private static let maximumCount: Int = 50

  var isEmpty: Bool { failures.isEmpty }
  var lines: [String] { failures.map(\.description) }

  var summary: Failure {
    guard failures.count != 1 else { return failures[0] }
    let count: String = failures.count.counting("problem")
    let heading: String = failures.count < Self.maximumCount ? count : "the first \(count)"
    return .input((["\(heading):"] + lines).joined(separator: "\n  "))
  }

  /// The configuration, if nothing is wrong with it.
  mutating func search(_ arguments: Arguments) throws -> Configuration? {
    while failures.count < Self.maximumCount {
      do {
        let configuration: Configuration = try Configuration(arguments, despite: self)
        return failures.isEmpty ? configuration : nil
      } catch let failure as Failure {
        if failures.contains(failure) { break }
        failures.append(failure)
      }
    }
    return nil
  }

  /// `place` is a path, `path:line` or the name of a variable.
  func blame(_ place: String) -> Bool {
    let openings: [String] = ["\(place):", "\(place) ", "cannot read \(place):"]
    return failures.contains { failure in openings.contains { failure.cause.hasPrefix($0) } }
  }
}
