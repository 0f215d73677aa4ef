import Glibc

package enum Environment {
  /// A variable that is set but empty counts as unset.
  package static subscript(name: String) -> String? {
    getenv(name).flatMap { String(cString: $0).nonEmpty }
  }

  package static var userName: String {
    getpwuid(geteuid()).map { String(cString: $0.pointee.pw_name) } ?? String(geteuid())
  }

  package static var all: [String: String] {
    var variables: [String: String] = [:]
    var cursor: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?> = environ
    while let entry = cursor.pointee {
      if let (name, value) = String(cString: entry).cut(at: "=") { variables[name] = value }
      cursor += 1
    }
    return variables
  }
}
