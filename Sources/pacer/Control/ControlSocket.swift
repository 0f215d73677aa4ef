import Glibc
import PacerHTTP
import PacerStore
import PacerSystem

/// Where commands reach a running daemon. Whoever may write the store may connect, as the socket's
/// mode and folder decide.
struct ControlSocket {
  let path: String

  private static let longestAddress: Int = 100
  private static let pathOnly: Int32 = 0o10_000_000

  init(beside store: StoreLocation) { path = store.sidecar("-control") }

  private init(path: String) { self.path = path }

  /// By which a unit's `ExecReload=` finds its own daemon, whatever store that was started on.
  static var ofService: ControlSocket? {
    Environment["RUNTIME_DIRECTORY"]?.split(separator: ":").first.map {
      ControlSocket(path: "\($0)/pacer-control")
    }
  }

  func listen() throws -> Listener { try withAddress { try Listener(.unix(path: $0)) } }

  /// Nil if no daemon is listening.
  func connect() throws -> ControlConnection? {
    guard Files.exists(path) else { return nil }
    return try withAddress { try Descriptor.connected(to: $0, name: "the daemon at \(path)") }
      .map(ControlConnection.init)
  }

  /// A socket's address is much shorter than a path may be, so a long one goes by its open folder.
  private func withAddress<Value>(_ body: (String) throws -> Value) throws -> Value {
    guard path.utf8.count > Self.longestAddress else { return try body(path) }
    let folder = try Descriptor(path: Files.folder(of: path), flags: Self.pathOnly | O_DIRECTORY)
    return try withExtendedLifetime(folder) {
      try body("/proc/self/fd/\(folder.number)/\(Files.name(of: path))")
    }
  }
}

/// A command for the daemon to carry out.
struct ControlRequest: Record {
  let command: String
  var operands: [String] = []
  var options: [String: [String]] = [:]
  /// Standard input.
  var input: String = ""
  var person: String = Call.person
  /// The caller's settings file and jobs folder, if it has them.
  var config: String?
  var jobs: String?
}

/// Carries frames: a kind, a length in four bytes, and that many bytes.
struct ControlConnection: Sendable {
  enum Kind: UInt8 {
    /// To the daemon.
    case request, stop
    /// From it. `declined` has the reason why the caller should do the work itself.
    case output, errors, exit, declined
  }

  let socket: Descriptor

  private static let longestFrame: Int = 4 << 20

  /// Linux says so only while three quarters of the buffer are free, so 64 KiB will not block.
  var hasRoom: Bool { waitUntilWritable(socket.number, milliseconds: 0) }

  func send(_ kind: Kind, _ bytes: [UInt8] = []) throws {
    try socket.write(
      [kind.rawValue] + withUnsafeBytes(of: UInt32(bytes.count).bigEndian, Array.init) + bytes)
  }

  /// Nil once the other side has gone.
  func receive() throws -> (kind: Kind, bytes: [UInt8])? {
    guard let head = try read(5) else { return nil }
    let length: Int = head.dropFirst().reduce(0) { $0 << 8 | Int($1) }
    guard let kind = Kind(rawValue: head[0]), length <= Self.longestFrame else {
      throw Failure.work("\(socket.name) speaks another protocol", remedy: "Restart the daemon.")
    }
    return try read(length).map { (kind, $0) }
  }

  private func read(_ count: Int) throws -> [UInt8]? {
    var bytes: [UInt8] = []
    while bytes.count < count {
      let chunk: [UInt8] = try socket.read(upTo: count - bytes.count)
      guard !chunk.isEmpty else { return nil }
      bytes += chunk
    }
    return bytes
  }
}
