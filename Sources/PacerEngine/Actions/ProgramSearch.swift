import PacerSystem

/// Looks for the program that a command starts with, as the shell will. Gives no warning if the
/// command starts with a built-in or with shell syntax, which only the shell can resolve.
struct ProgramSearch {
  private let folder: String?
  private let path: String

  private static let shellPath: String = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/bin"
  private static let shellWords: Set<Substring> = .init(
    """
    . : [ alias case cd command echo eval exec exit export false for if kill printf pwd read \
    readonly set source test trap true type ulimit umask unset until wait while
    """.split(separator: " "))

  init(from folder: String?, path: String?) {
    self.folder = folder
    self.path = path ?? Self.shellPath
  }

  func fault(of command: String) -> Failure? {
    let word: Substring = command.prefix { !$0.isWhitespace && !";&|".contains($0) }
    let isPlain: Bool = word.allSatisfy { $0.isLetter || $0.isNumber || "/._+-".contains($0) }
    guard isPlain, !Self.shellWords.contains(word), let program = word.nonEmpty else { return nil }
    let written: [String] =
      program.contains("/") ? [program] : path.split(separator: ":").map { "\($0)/\(program)" }
    let places: [String] = written.map { place in
      guard let folder, !place.hasPrefix("/") else { return place }
      return "\(folder)/\(place)"
    }
    if places.contains(where: Files.isExecutable) { return nil }
    guard let found = places.first(where: Files.exists) else {
      return .input("there is no program \(program)", remedy: "Check its name and path.")
    }
    return .input("\(found) cannot be run", remedy: "Make it executable.")
  }
}
