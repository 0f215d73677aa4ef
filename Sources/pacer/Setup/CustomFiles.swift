import PacerSystem

/// The files of the `--jobs` folder and of the folders directly inside it. Each takes the place
/// of the built-in file of its name, or adds to them.
struct CustomFiles: Sendable {
  let folder: String?
  let all: [(path: String, text: String)]

  private static let suffixes: [String] = [".job", ".message", ".plan", ".exercises"]
  private static let maximumCount: Int = 2000
  private static let maximumBytes: Int = 16 << 20

  init(in folder: String?, despite problems: Problems = Problems()) throws {
    self.folder = folder
    let paths: [String] = try Self.paths(in: folder).flatMap { path in
      Files.status(of: path)?.isFolder == true ? try Self.paths(in: path) : [path]
    }.filter { !problems.blame($0) }
    let wanted: [String] = paths.filter { path in Self.suffixes.contains { path.hasSuffix($0) } }
    let bytes: Int = wanted.reduce(0) {
      $0 + min(Files.status(of: $1)?.size ?? 0, Files.largestText)
    }
    guard wanted.count <= Self.maximumCount, bytes <= Self.maximumBytes else {
      throw Failure.input(
        "\(folder ?? "") holds more than \(Self.maximumCount.counting("file")) or "
          + Self.maximumBytes.counting("byte"),
        remedy: "Check that it is the right folder.")
    }
    try paths.forEach(Self.refuseMisnamed)
    all = try wanted.map { ($0, try Files.readText($0)) }
  }

  var jobs: [(path: String, text: String)] { all.filter { $0.path.hasSuffix(".job") } }

  private static func paths(in folder: String?) throws -> [String] {
    guard let folder else { return [] }
    return try Files.names(in: folder).map {
      folder.hasSuffix("/") ? folder + $0 : "\(folder)/\($0)"
    }
  }

  /// A job saved as `x.job.txt` or `x.JOB` would otherwise never run, without a word.
  private static func refuseMisnamed(_ path: String) throws {
    for suffix in suffixes where !path.hasSuffix(suffix) {
      if [suffix, suffix + ".txt"].contains(where: path.lowercased().hasSuffix) {
        throw Failure.input(
          "\(path) would be passed over", remedy: "Rename it so that it ends in \(suffix).")
      }
    }
  }
}
