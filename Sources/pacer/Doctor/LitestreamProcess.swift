import Glibc
import PacerSystem
import PacerTime

/// A running Litestream, as /proc shows it.
struct LitestreamProcess {
  let pid: Int

  /// There is no switch for it. Each line puts one of its three occasions out of reach.
  static let checkpointsOff: [String] = [
    "checkpoint-interval: 0s", "min-checkpoint-page-count: 1000000000",
    "truncate-page-n: 1000000000",
  ]

  private var folder: String { "/proc/\(pid)" }

  /// Those that have the store open, and that this user may look into.
  static func all(using store: String) throws -> [LitestreamProcess] {
    try Files.names(in: "/proc").compactMap { Int($0) }.map(LitestreamProcess.init).filter {
      try $0.isLitestream && $0.hasOpen(store)
    }
  }

  /// Litestream does not report it, but its program holds the release as a C string.
  func sqlite() throws -> (name: String, number: Int32)? {
    let bytes: [UInt8] = try Files.read("\(folder)/exe", limit: 1 << 29)
    var found: [String: Int32] = [:]
    bytes.withUnsafeBytes { all in
      guard let base = all.baseAddress else { return }
      var start: Int = 1
      while let three = memchr(base + start, Int32(UInt8(ascii: "3")), all.count - start) {
        let offset: Int = UnsafeRawPointer(three) - base
        start = offset + 1
        guard all[offset - 1] == 0, start < all.count, all[start] == UInt8(ascii: ".") else {
          continue
        }
        let name = String(utf8: all[offset...].prefix(10).prefix { $0 != 0 })
        let parts: [Int32] = name.split(separator: ".").compactMap { UInt8($0).map(Int32.init) }
        guard parts.count == 3 else { continue }
        found[name] = parts.reduce(0) { $0 * 1000 + $1 }
      }
    }
    return found.count == 1 ? found.first.map { ($0.key, $0.value) } : nil
  }

  /// Whether the file given as `-config` has those lines for each of its databases. It is not
  /// parsed, so any other way to write them counts as no, as does an edit since the start.
  func hasCheckpointsOff() throws -> Bool {
    let words: [String] = try Files.read("\(folder)/cmdline", limit: 1 << 20)
      .split(separator: 0).map { String(utf8: $0) }
    guard let path = words.drop(while: { $0 != "-config" }).dropFirst().first else { return false }
    let file: String = "\(folder)/\(path.hasPrefix("/") ? "root" : "cwd/")\(path)"
    guard let changed = Files.status(of: file)?.changedUnixSeconds, let start = startTime,
      changed <= start.unixSeconds
    else { return false }
    let lines: [String] = String(utf8: try Files.read(file, limit: 1 << 20)).split(separator: "\n")
      .map { $0.prefix { $0 != "#" }.filter { !"\"'\r".contains($0) } }
      .map { $0.split(separator: " ").joined(separator: " ") }
    let databases: Int = lines.count { $0 == "replica:" || $0 == "replicas:" }
    return databases > 0
      && Self.checkpointsOff.allSatisfy { setting in lines.count { $0 == setting } == databases }
  }

  /// The kernel gives it in hundredths of a second since the boot, rounded down.
  private var startTime: Instant? {
    ProcessIdentity(running: Int32(pid)).flatMap { Int($0.startTicks) }.map {
      SystemClock().bootTime + .milliseconds(($0 + 2) * 10)
    }
  }

  /// False too if it has ended, or is another user's.
  private var isLitestream: Bool {
    // The link ends in "(deleted)" once an upgrade has replaced the program.
    Files.name(of: Files.target(ofLink: "\(folder)/exe") ?? "").hasPrefix("litestream")
  }

  private func hasOpen(_ path: String) throws -> Bool {
    try Files.names(in: "\(folder)/fd").contains { Files.areSame("\(folder)/fd/\($0)", path) }
  }
}
