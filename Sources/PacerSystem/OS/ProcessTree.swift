import Glibc

/// All that descends from one process, as `/proc` shows it. A process may end while it is being
/// read, so one that cannot be read counts as gone.
struct ProcessTree {
  private let root: Int32

  private static let pageBytes: Int = sysconf(Int32(_SC_PAGESIZE))

  init?(underParentOf pid: Int32) {
    guard let parent = Self.facts(of: pid)?.parent else { return nil }
    root = parent
  }

  /// Whether the processes together hold more memory than this. Pages of mapped files do not count,
  /// since the kernel can drop them, and a page that several share counts once.
  func holdsMore(than limit: ByteSize) throws -> Bool {
    var children: [Int32: [(pid: Int32, pages: Int)]] = [:]
    for pid in try Files.names(in: "/proc").compactMap({ Int32($0) }) {
      if let facts = Self.facts(of: pid) {
        children[facts.parent, default: []].append((pid, facts.pages))
      }
    }
    var (members, next): ([(pid: Int32, pages: Int)], Int) = (children[root] ?? [], 0)
    children[root] = nil
    while next < members.count {
      members += children.removeValue(forKey: members[next].pid) ?? []
      next += 1
    }
    // The exact figure costs a walk of the page tables, and is never above the resident size.
    guard members.reduce(0, { $0 + $1.pages }) * Self.pageBytes > limit.bytes else { return false }
    let exact: [Int] = members.map { Self.ownBytes(of: $0.pid) ?? $0.pages * Self.pageBytes }
    return exact.reduce(0, +) > limit.bytes
  }

  private static func facts(of pid: Int32) -> (parent: Int32, pages: Int)? {
    guard let fields = ProcessIdentity.statusFields(of: String(pid)), fields.count > 22,
      let parent = Int32(fields[2]), let pages = Int(fields[22])
    else { return nil }
    return (parent, pages)
  }

  private static func ownBytes(of pid: Int32) -> Int? {
    guard let text = ProcessIdentity.procFile("\(pid)/smaps_rollup") else {
      return facts(of: pid) == nil ? 0 : nil
    }
    let kibibytes: [Int] = text.split(separator: "\n")
      .filter { $0.hasPrefix("Pss_Anon:") || $0.hasPrefix("Pss_Shmem:") }
      .compactMap { Int($0.filter(\.isNumber)) }
    return kibibytes.isEmpty ? nil : kibibytes.reduce(0, +) << 10
  }
}
