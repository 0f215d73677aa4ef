import Glibc
import PacerSystem

/// The output of one attempt, in `JOB/RUN.ATTEMPT.log`.
///
/// Past half of its limit, the output goes on in `.log.2`, which moves to `.log.1` whenever it has
/// a quarter. So the start and the end are both on disk at every moment. Each of those two begins
/// with a line that gives its place in the output.
struct LogFile {
  let path: String

  private static let heading: (start: String, end: String) = ("[from byte ", "]\n")
  private static let longestHeading: Int = 40

  /// In the order of their contents.
  private var paths: [String] { [path, path + ".1", path + ".2"] }

  /// Nil if nothing was written.
  var size: Int? {
    Files.exists(path) ? paths.reduce(0) { $0 + (Files.status(of: $1)?.size ?? 0) } : nil
  }

  func remove() throws {
    if Files.exists(path) { try paths.reversed().forEach(Files.remove) }
  }

  struct Writer {
    private let log: LogFile
    private let limit: Int
    private var file: Descriptor
    private var written: Int = 0
    /// What `file` has room for.
    private var room: Int

    init(to log: LogFile, limit: ByteSize) throws {
      let folder: String = Files.folder(of: log.path)
      for folder in [Files.folder(of: folder), folder] where !Files.exists(folder) {
        try Files.makeFolder(folder)
        try Self.giveIfRoot(folder)
      }
      (self.log, self.limit, room) = (log, limit.bytes, limit.bytes / 2)
      file = try Self.create(log.path)
    }

    mutating func append(_ chunk: [UInt8]) throws {
      var rest: ArraySlice<UInt8> = chunk[...]
      while !rest.isEmpty {
        if room == 0 { try rotate() }
        let part: [UInt8] = Array(rest.prefix(room))
        try file.write(part)
        (rest, written, room) = (
          rest.dropFirst(part.count), written + part.count, room - part.count
        )
      }
    }

    private mutating func rotate() throws {
      let (older, newer): (String, String) = (log.paths[1], log.paths[2])
      guard rename(newer, older) == 0 || errno == ENOENT else {
        throw Failure.system("cannot write \(older)")
      }
      file = try Self.create(newer)
      try file.write("\(heading.start)\(written)\(heading.end)".bytes)
      room = limit / 4 - longestHeading
    }

    private static func create(_ path: String) throws -> Descriptor {
      let file = try Descriptor(path: path, flags: O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW)
      try giveIfRoot(path)
      return file
    }

    /// So that a run as root leaves nothing that the service cannot use.
    private static func giveIfRoot(_ path: String) throws {
      try Files.giveIfRoot(path, toOwnerOf: Files.status(of: Files.folder(of: path)))
    }
  }

  /// Gives `show` what there is from `position` of the output on, and moves `position` past it.
  func read(from position: inout Int, _ show: ([UInt8]) throws -> Void) throws {
    for part in try parts() where part.end > position {
      if part.start > position {
        try show(("\n" + OutputTail.gap(of: part.start - position)).bytes)
        position = part.start
      }
      try part.file.seek(to: part.headingBytes + position - part.start)
      while case let chunk = try part.file.read(upTo: 65_536), !chunk.isEmpty {
        position += chunk.count
        try show(chunk)
      }
    }
  }

  func tail() throws -> String {
    var position: Int = max(0, (try parts().last?.end ?? 0) - OutputTail.capacity)
    var tail = OutputTail()
    tail.skip(position)
    try read(from: &position) { tail.append($0) }
    return tail.text
  }

  private struct Part {
    let file: Descriptor
    let headingBytes: Int
    let start: Int
    let end: Int
  }

  /// The newest is opened first, so that a rotation meanwhile repeats a part and hides none.
  private func parts() throws -> [Part] {
    try paths.reversed().compactMap { name -> Part? in
      let number: Int32 = open(name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW)
      if number < 0 && errno == ENOENT { return nil }
      let file = try Descriptor(number, name: name)
      let size: Int = lseek(number, 0, SEEK_END)
      guard name != path else { return Part(file: file, headingBytes: 0, start: 0, end: size) }
      try file.seek(to: 0)
      // Its heading may not be written yet.
      guard let (line, _) = String(utf8: try file.read(upTo: Self.longestHeading)).cut(at: "]"),
        let start = UInt(line.trimmingPrefix(Self.heading.start)), start < 1 << 60
      else { return nil }
      let skipped: Int = (line + Self.heading.end).utf8.count
      return Part(
        file: file, headingBytes: skipped, start: Int(start), end: Int(start) + size - skipped)
    }.reversed()
  }
}
