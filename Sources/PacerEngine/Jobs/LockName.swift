import PacerSystem

/// What `Lock=` names. Of all the jobs that name one lock, a single run goes at a time.
package struct LockName: Parsable, Hashable, Sendable, CustomStringConvertible {
  package let description: String

  package init(parsing text: String) throws {
    guard (1...255).contains(text.utf8.count), text.utf8.allSatisfy(\.isVisibleASCII) else {
      throw Failure.input(
        "\(text.quoted) cannot be a lock's name", remedy: "Use a plain word, such as database.")
    }
    description = text.lowercased()
  }

  private init(stored: Substring) { description = String(stored) }

  /// From a run's record, which has them with spaces between.
  static func all(in stored: String?) -> Set<LockName> {
    Set((stored ?? "").split(separator: " ").map(LockName.init(stored:)))
  }

  static func stored(_ locks: Set<LockName>) -> String? {
    locks.map(\.description).sorted().joined(separator: " ").nonEmpty
  }
}
