import PacerSystem

/// The mistakes in an admin's settings. Loading stops at the first, so this loads again without the
/// line to blame, until nothing new turns up.
struct Problems {
  var failures: [Failure] = []

  private static let maximumCount: Int = 50

  var isEmpty: Bool { failures.isEmpty }
  var lines: [String] { failures.prefix(Self.maximumCount).map(\.description) }

  var summary: Failure {
    guard failures.count != 1 else { return .input(failures[0].cause, remedy: failures[0].remedy) }
    let count: String = lines.count.counting("problem")
    let heading: String = failures.count < Self.maximumCount ? count : "the first \(count)"
    return .input((["\(heading):"] + lines).joined(separator: "\n  "))
  }

  /// As much of the configuration as makes sense, with the `problems` of the rest.
  static func salvage(_ arguments: Arguments) throws -> Configuration {
    var problems = Problems()
    while problems.failures.count < maximumCount {
      do {
        return try Configuration(arguments, despite: problems)
      } catch let failure as Failure {
        if problems.include(failure) { break }
        problems.failures.append(failure)
      }
    }
    do {
      return try Configuration(arguments, despite: problems, storeOnly: true)
    } catch is Failure {
      throw problems.summary
    }
  }

  func include(_ failure: Failure) -> Bool { failures.contains(failure) }

  /// `place` is a path, `path:line` or the name of a variable.
  func blame(_ place: String) -> Bool { failures.contains { $0.isAbout(place) } }
}
