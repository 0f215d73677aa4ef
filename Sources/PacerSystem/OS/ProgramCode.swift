import CLinux
import Glibc

/// The pages of this program and its libraries.
package enum ProgramCode {
  private static let onceUsed: UInt32 = 1

  /// Keeps each in memory from its first use on. Before the kernel kills a process that has taken
  /// all the memory, it drops everyone's code again and again, which can go on for minutes.
  package static func keepInMemory() throws {
    let map = String(utf8: try Files.read("/proc/self/maps", limit: 1 << 20))
    for line in map.split(separator: "\n") {
      let fields: [Substring] = line.split(separator: " ")
      guard fields.count > 5, ["r-xp", "r--p"].contains(fields[1]), fields[5].hasPrefix("/"),
        let (first, last) = fields[0].cut(at: "-"), let start = UInt(first, radix: 16),
        let end = UInt(last, radix: 16)
      else { continue }
      guard mlock2(UnsafeRawPointer(bitPattern: start), Int(end - start), onceUsed) == 0 else {
        throw Failure.system("cannot keep the program in memory")
      }
    }
  }
}
