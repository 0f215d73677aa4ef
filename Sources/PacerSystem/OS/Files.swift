import Glibc

package enum Files {
  /// What a file is, under whichever name.
  package struct Identity: Equatable, Sendable {
    let device: dev_t
    let inode: ino_t
  }

  package struct Status: Sendable {
    package let identity: Identity
    package let isFolder: Bool
    package let size: Int
    package let permissions: mode_t
    package let owner: uid_t
    package let group: gid_t
    package let modifiedUnixSeconds: Int
    package let modifiedNanoseconds: Int
    /// When it was last written, moved or given away. Unlike the time above, a copy has its own.
    package let changedUnixSeconds: Int
  }

  /// A relative path starts from `folder`, if one is given.
  package static func status(of path: String, in folder: Descriptor? = nil) -> Status? {
    var info = stat()
    guard fstatat(folder?.number ?? AT_FDCWD, path, &info, 0) == 0 else { return nil }
    return Status(
      identity: Identity(device: info.st_dev, inode: info.st_ino),
      isFolder: info.st_mode & S_IFMT == S_IFDIR, size: info.st_size,
      permissions: info.st_mode & 0o7777, owner: info.st_uid, group: info.st_gid,
      modifiedUnixSeconds: info.st_mtim.tv_sec, modifiedNanoseconds: info.st_mtim.tv_nsec,
      changedUnixSeconds: info.st_ctim.tv_sec)
  }

  package static func exists(_ path: String) -> Bool { status(of: path) != nil }

  /// Whether a folder on the way keeps this user from seeing if there is such a file.
  package static func isOutOfReach(_ path: String) -> Bool {
    access(path, F_OK) != 0 && errno == EACCES
  }

  package static func read(_ path: String, limit: Int) throws -> [UInt8] {
    let file = try Descriptor(reading: path)
    var content: [UInt8] = []
    while case let chunk = try file.read(upTo: 65_536), !chunk.isEmpty {
      content += chunk
      guard content.count <= limit else { throw Failure.tooLarge(path, limit: limit) }
    }
    return content
  }

  /// Readers see the whole file or none of it, even after a power cut.
  package static func write(_ bytes: [UInt8], to path: String, mode: mode_t = 0o660) throws {
    let temporary: String = "\(folder(of: path))/.\(name(of: path)).\(getpid()).part"
    defer { unlink(temporary) }
    try Descriptor(path: temporary, flags: O_WRONLY | O_CREAT | O_TRUNC, mode: mode).write(bytes)
    try moveDurably(temporary, to: path)
  }

  /// Writes over the start of a file, without waiting for the disk.
  package static func overwrite(_ bytes: [UInt8], at path: String) throws {
    try Descriptor(path: path, flags: O_WRONLY | O_CREAT).write(bytes)
  }

  package static func moveDurably(_ source: String, to destination: String) throws {
    try Descriptor(reading: source).flushToDisk()
    guard rename(source, destination) == 0 else {
      throw Failure.system("cannot write \(destination)")
    }
    try Descriptor(reading: folder(of: destination)).flushToDisk()
  }

  /// Sorted, and without hidden files.
  package static func names(in folder: String) throws -> [String] {
    try entries(in: folder).filter { !$0.hasPrefix(".") }.sorted()
  }

  package static func makeFolder(_ path: String) throws {
    guard status(of: path)?.isFolder != true else { return }
    try makeFolder(folder(of: path))
    guard mkdir(path, 0o770) == 0 || status(of: path)?.isFolder == true else {
      throw Failure.system("cannot create \(path)")
    }
  }

  package static func makeTemporaryFolder() throws -> String {
    let parent: String = Environment["TMPDIR"] ?? "/tmp"
    var template: [CChar] = Array("\(parent)/pacer-XXXXXX".utf8CString)
    guard mkdtemp(&template) != nil else {
      throw Failure.system("cannot create a folder in \(parent)")
    }
    return String(utf8: template.dropLast().map { UInt8(bitPattern: $0) })
  }

  /// Removes a file, or a folder with all it holds. What is already gone is no error.
  package static func remove(_ path: String) throws {
    guard unlink(path) != 0, errno != ENOENT else { return }
    guard errno == EISDIR else { throw Failure.system("cannot remove \(path)") }
    for entry in try entries(in: path) { try remove("\(path)/\(entry)") }
    guard rmdir(path) == 0 else { throw Failure.system("cannot remove \(path)") }
  }

  package static func folder(of path: String) -> String {
    guard let slash = path.lastIndex(of: "/") else { return "." }
    return path[..<slash].nonEmpty ?? "/"
  }

  package static func name(of path: String) -> String {
    path.utf8.split(separator: UInt8(ascii: "/")).last.map { String(Substring($0)) } ?? path
  }

  /// The name without `ending`, in any case, or the `.txt` that an editor may have added to it.
  package static func stem(of path: String, ending: String) -> String {
    var stem: ArraySlice<UInt8> = name(of: path).bytes[...]
    for last in [".txt".bytes, ending.bytes]
    where stem.suffix(last.count).map({ $0.isCapital ? $0 | 0x20 : $0 }) == last {
      stem.removeLast(last.count)
    }
    return String(utf8: stem)
  }

  /// The absolute path with links followed, or `path` itself if it does not exist.
  package static func resolved(_ path: String) -> String {
    guard let result = realpath(path, nil) else { return path }
    defer { free(result) }
    return String(cString: result)
  }

  /// Where a symbolic link points. Nil if `path` is none.
  package static func target(ofLink path: String) -> String? {
    var buffer: [CChar] = Array(repeating: 0, count: 4096)
    let count: Int = readlink(path, &buffer, buffer.count)
    return count > 0 ? String(utf8: buffer.prefix(count).map(UInt8.init(bitPattern:))) : nil
  }

  private static func entries(in folder: String) throws -> [String] {
    guard let stream = opendir(folder) else {
      throw Failure.system("cannot read \(folder)", kind: .input).blaming(folder)
    }
    defer { closedir(stream) }
    var names: [String] = []
    while let entry = readdir(stream) {
      let start: Int = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
      let name: UnsafeRawPointer = UnsafeRawPointer(entry) + start
      names.append(String(cString: name.assumingMemoryBound(to: CChar.self)))
    }
    return names.filter { $0 != "." && $0 != ".." }
  }
}

extension Failure {
  static func tooLarge(_ path: String, limit: Int) -> Failure {
    .input(
      "\(path) is larger than \(limit.counting("byte"))",
      remedy: "Check that it is the right file."
    ).blaming(path)
  }
}
