import PacerSystem

/// An admin's own job, text, language and plan files, in one folder or its subfolders. Each
/// takes the place of the built-in file of its name, or adds to them.
struct CustomFiles: Sendable {
  enum Kind: String, CaseIterable {
    case job = ".job"
    case message = ".message"
    case language = ".language"
    case plan = ".plan"
    case exercises = ".exercises"

    /// Also of a file saved as `x.job.txt` or `x.JOB`.
    init?(of path: String) {
      let name: String = path.lowercased()
      let match: Kind? = Self.allCases.first {
        name.hasSuffix($0.rawValue) || name.hasSuffix($0.rawValue + ".txt")
      }
      guard let match else { return nil }
      self = match
    }
  }

  let folder: String?
  /// The paths of the files that are of no kind.
  let others: [String]
  private let found: [(path: String, kind: Kind, text: Result<String, Failure>)]

  private static let maximumCount: Int = 2000
  private static let maximumBytes: Int = 16 << 20

  init(in folder: String?) throws {
    self.folder = folder
    let entries: [String] = try Self.paths(in: folder)
    let subfolders = Set<String>(entries.filter { Files.status(of: $0)?.isFolder == true })
    // The folder's own files come last, so that they have the last word over a pack's.
    let paths: [String] =
      try subfolders.sorted().flatMap(Self.paths) + entries.filter { !subfolders.contains($0) }
    let wanted: [(path: String, kind: Kind)] = paths.compactMap { path in
      Kind(of: path).map { (path, $0) }
    }
    let bytes: Int = wanted.reduce(0) {
      $0 + min(Files.status(of: $1.path)?.size ?? 0, Files.largestText)
    }
    guard wanted.count <= Self.maximumCount, bytes <= Self.maximumBytes else {
      throw Failure.input(
        "\(folder ?? "") holds more than \(Self.maximumCount.counting("file")) or "
          + Self.maximumBytes.counting("byte"),
        remedy: "Check that it is the right folder."
      ).blaming(folder ?? "")
    }
    others = paths.filter { Kind(of: $0) == nil }
    found = try wanted.map { ($0, $1, try Self.read($0, as: $1)) }
  }

  /// Those that could be read.
  var all: [(path: String, text: String)] {
    found.compactMap { if case .success(let text) = $0.text { ($0.path, text) } else { nil } }
  }

  func of(_ kinds: Kind...) -> [(path: String, text: Result<String, Failure>)] {
    found.filter { kinds.contains($0.kind) }.map { ($0.path, $0.text) }
  }

  /// Why each file of these kinds could not be read, if it could not.
  func faults(of kinds: Kind...) -> [Failure] {
    found.filter { kinds.contains($0.kind) }.compactMap {
      if case .failure(let fault) = $0.text { fault } else { nil }
    }
  }

  private static func paths(in folder: String?) throws -> [String] {
    guard let folder else { return [] }
    return try Files.names(in: folder).map {
      folder.hasSuffix("/") ? folder + $0 : "\(folder)/\($0)"
    }
  }

  private static func read(_ path: String, as kind: Kind) throws -> Result<String, Failure> {
    guard path.hasSuffix(kind.rawValue) else {
      return .failure(
        .input(
          "\(path) would be passed over", remedy: "Rename it so that it ends in \(kind.rawValue)."))
    }
    do {
      return .success(try Files.readText(path))
    } catch let failure as Failure where !failure.isPassing {
      return .failure(failure)
    }
  }
}
