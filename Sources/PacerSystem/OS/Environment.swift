import Glibc

package enum Environment {
  /// A variable that is set but empty counts as unset.
  package static subscript(name: String) -> String? {
    getenv(name).flatMap { String(cString: $0).nonEmpty }
  }

  /// Swift finds the arguments by way of `environ`, and loses them if a preloaded library such as
  /// libfaketime has set a variable. The kernel still has them.
  package static var arguments: [String] {
    guard CommandLine.arguments.isEmpty else { return CommandLine.arguments }
    do {
      return try Files.read("/proc/self/cmdline", limit: 16 << 20).dropLast()
        .split(separator: 0, omittingEmptySubsequences: false).map { String(utf8: $0) }
    } catch {
      Log(level: .error, format: .text) { "" }.error(
        "cannot find the command line", ["error": "\(error)"])
      return []
    }
  }

  package static let processorCount: Int = max(1, sysconf(Int32(_SC_NPROCESSORS_ONLN)))

  package static var userName: String {
    SystemUser(id: geteuid())?.name ?? String(geteuid())
  }

  /// A path by which a child can start this very program, even once an upgrade has replaced it.
  package static var ownProgram: String {
    let link: String = "/proc/\(Files.target(ofLink: "/proc/self") ?? "self")/exe"
    let path: String = Files.resolved(link)
    return Files.areSame(path, link) ? path : link
  }

  package static var hostName: String {
    var name: [CChar] = Array(repeating: 0, count: 256)
    gethostname(&name, name.count - 1)
    return String(utf8: name.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)))
  }

  /// What systemd has given the service. One that is no text cannot be looked for in text.
  package static var credentials: [Secret] {
    guard let folder = self["CREDENTIALS_DIRECTORY"] else { return [] }
    return ((try? Files.names(in: folder)) ?? []).compactMap { name in
      (try? Files.readText("\(folder)/\(name)")).map { Secret($0.trimmed) }
    }
  }

  package static var all: [String: String] {
    var variables: [String: String] = [:]
    var cursor: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?> = environ
    while let entry = cursor.pointee {
      if let mark = strchr(entry, Int32(UInt8(ascii: "="))) {
        let name = UnsafeRawBufferPointer(start: entry, count: mark - entry)
        variables[String(utf8: name)] = String(cString: mark + 1)
      }
      cursor += 1
    }
    return variables
  }
}
