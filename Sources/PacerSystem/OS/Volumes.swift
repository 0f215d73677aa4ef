/// What the kernel says of the devices under a folder.
package struct Volumes {
  package enum Encryption {
    case present, absent
    /// The folder is on no block device, as in a container, on ZFS or over a network.
    case unknown
  }

  private let root: String

  /// `root` is where `proc` and `sys` are.
  package init(root: String = "") { self.root = root }

  /// Present if dm-crypt, which LUKS uses, lies between the folder and every disk under it.
  package func encryption(of folder: String) throws -> Encryption {
    guard let device = try device(under: Files.resolved(folder)) else { return .unknown }
    return try isEncrypted(device) ? .present : .absent
  }

  /// The folder in `sys` of the device that holds `path`. Btrfs reports a device number that `sys`
  /// does not list, so the name of the mount's source is tried too.
  private func device(under path: String) throws -> String? {
    let table: String = root + "/proc/self/mountinfo"
    guard Files.exists(table) else { return nil }
    var best: (point: String, places: [String]) = ("", [])
    for line in String(utf8: try Files.read(table, limit: 16 << 20)).split(separator: "\n") {
      let fields: [Substring] = line.split(separator: " ")
      guard let dash = fields.firstIndex(of: "-"), dash > 4, dash + 2 < fields.count else {
        continue
      }
      let point: String = String(fields[4]).replacing(#"\040"#, with: " ")
      let holdsPath: Bool = point == "/" || (path + "/").hasPrefix(point + "/")
      guard holdsPath, point.count >= best.point.count else { continue }
      let source: String = Files.name(of: Files.resolved(root + fields[dash + 2]))
      best = (point, ["\(root)/sys/dev/block/\(fields[2])", "\(root)/sys/class/block/\(source)"])
    }
    return best.places.first(where: Files.exists)
  }

  private func isEncrypted(_ device: String) throws -> Bool {
    let name: String = device + "/dm/uuid"
    if Files.exists(name), try Files.read(name, limit: 4096).starts(with: "CRYPT-".utf8) {
      return true
    }
    let folder: String = device + "/slaves"
    let below: [String] = Files.exists(folder) ? try Files.names(in: folder) : []
    return try !below.isEmpty && below.allSatisfy { try isEncrypted("\(folder)/\($0)") }
  }
}
