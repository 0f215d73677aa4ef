/// An error written for the person who has to deal with it: what went wrong, where, and the remedy.
package struct Failure: Error, Equatable, CustomStringConvertible {
  package enum Kind: Sendable {
    /// The caller gave something unusable, and nothing was changed.
    case input
    /// The request was sound, but the work could not be done.
    case work
  }

  /// Why a well-formed request got nowhere, for callers that answer these in their own way.
  package enum Obstacle: Sendable {
    case missing, wrongState
  }

  package let kind: Kind
  package let cause: String
  package let remedy: String?
  package var obstacle: Obstacle?

  package static func input(_ cause: String, remedy: String? = nil) -> Failure {
    Failure(kind: .input, cause: cause, remedy: remedy)
  }

  package static func work(_ cause: String, remedy: String? = nil) -> Failure {
    Failure(kind: .work, cause: cause, remedy: remedy)
  }

  /// The same failure, led by where it happened, such as `pacer.conf:12` or `--zone`.
  package func at(_ place: String) -> Failure {
    Failure(kind: kind, cause: "\(place): \(cause)", remedy: remedy, obstacle: obstacle)
  }

  package func because(_ obstacle: Obstacle) -> Failure {
    Failure(kind: kind, cause: cause, remedy: remedy, obstacle: obstacle)
  }

  package var description: String {
    remedy.map { "\(cause). \($0)" } ?? cause
  }
}

/// Runs `body`, and leads any `Failure` it throws with `place`.
package func locating<Value>(_ place: String, _ body: () throws -> Value) throws -> Value {
  do {
    return try body()
  } catch let failure as Failure {
    throw failure.at(place)
  }
}
