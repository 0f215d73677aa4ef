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
    /// Nothing is wrong with the work, which may succeed later as it is.
    case passing
  }

  package let kind: Kind
  package let cause: String
  package let remedy: String?
  package var obstacle: Obstacle?
  /// The file, `path:line` or variable that is to blame.
  private(set) var place: String?

  package static func input(_ cause: String, remedy: String? = nil) -> Failure {
    Failure(kind: .input, cause: cause, remedy: remedy)
  }

  package static func work(_ cause: String, remedy: String? = nil) -> Failure {
    Failure(kind: .work, cause: cause, remedy: remedy)
  }

  /// The same failure, led by where it happened, such as `pacer.conf:12` or `--zone`.
  package func at(_ place: String) -> Failure {
    Failure(
      kind: kind, cause: "\(place): \(cause)", remedy: remedy, obstacle: obstacle, place: place)
  }

  /// For a cause that names the place in its own words.
  package func blaming(_ place: String) -> Failure {
    Failure(kind: kind, cause: cause, remedy: remedy, obstacle: obstacle, place: place)
  }

  /// Whether it blames `place`, or a line or key within that.
  package func isAbout(_ place: String) -> Bool {
    self.place == place || self.place?.hasPrefix(place + ":") == true
  }

  package func because(_ obstacle: Obstacle) -> Failure {
    Failure(kind: kind, cause: cause, remedy: remedy, obstacle: obstacle, place: place)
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

/// An error that can tell whether it will pass by itself, as a full disk or a held lock does.
package protocol PassingError: Error {
  var isPassing: Bool { get }
}

extension Failure: PassingError {
  package var isPassing: Bool { obstacle == .passing }
}

extension Error {
  /// Whether the same work may succeed later, so that it must not be counted as having failed.
  package var mayPass: Bool { (self as? any PassingError)?.isPassing ?? false }
}
