import CCurl
import Glibc

/// What one request sends and receives, shared with curl's callbacks.
final class CurlTransfer {
  static let maximumBodyBytes: Int = 64 * 1024
  private static let maximumLines: Int = 500

  let reach: Reach
  private var upload: ArraySlice<UInt8>
  /// HTTP header lines, or SMTP reply lines.
  private(set) var lines: [String] = []
  private(set) var body: [UInt8] = []
  private(set) var isBodyCut: Bool = false
  private(set) var openedSocket: Bool = false
  private(set) var wasShortOfSockets: Bool = false
  private(set) var refusedAddress: Bool = false
  private(set) var refusedRepeat: Bool = false
  private let mayConnect: () -> Bool

  init(reach: Reach, upload: [UInt8], mayConnect: @escaping () -> Bool) {
    self.reach = reach
    self.mayConnect = mayConnect
    self.upload = upload[...]
  }

  /// The caller keeps this object alive until it resets the handle.
  func attach(to curl: UnsafeMutableRawPointer) -> [CURLcode] {
    let context: UnsafeMutableRawPointer = Unmanaged.passUnretained(self).toOpaque()
    let contexts: [CURLoption] = [
      CURLOPT_READDATA, CURLOPT_WRITEDATA, CURLOPT_HEADERDATA, CURLOPT_OPENSOCKETDATA,
    ]
    return contexts.map { pacer_curl_set_pointer(curl, $0, context) } + [
      pacer_curl_set_stream(curl, CURLOPT_READFUNCTION) { data, _, count, context in
        CurlTransfer.from(context)?.fill(UnsafeMutableRawBufferPointer(start: data, count: count))
          ?? 0
      },
      pacer_curl_set_stream(curl, CURLOPT_WRITEFUNCTION) { data, _, count, context in
        CurlTransfer.from(context)?.addBody(UnsafeRawBufferPointer(start: data, count: count)) ?? 0
      },
      pacer_curl_set_stream(curl, CURLOPT_HEADERFUNCTION) { data, _, count, context in
        CurlTransfer.from(context)?.addLine(UnsafeRawBufferPointer(start: data, count: count)) ?? 0
      },
      pacer_curl_set_opener(curl) { context, _, target in
        target.flatMap { CurlTransfer.from(context)?.openSocket(to: $0) } ?? CURL_SOCKET_BAD
      },
    ]
  }

  private static func from(_ context: UnsafeMutableRawPointer?) -> CurlTransfer? {
    context.map { Unmanaged<CurlTransfer>.fromOpaque($0).takeUnretainedValue() }
  }

  private func fill(_ buffer: UnsafeMutableRawBufferPointer) -> Int {
    let part: ArraySlice<UInt8> = upload.prefix(buffer.count)
    buffer.copyBytes(from: part)
    upload = upload.dropFirst(part.count)
    return part.count
  }

  /// Taking less than is offered makes curl stop reading.
  private func addBody(_ bytes: UnsafeRawBufferPointer) -> Int {
    let taken: Int = min(bytes.count, Self.maximumBodyBytes - body.count)
    body += bytes.prefix(taken)
    isBodyCut = taken < bytes.count
    return taken
  }

  private func addLine(_ bytes: UnsafeRawBufferPointer) -> Int {
    guard lines.count < Self.maximumLines else { return 0 }
    lines.append(String(utf8: bytes).trimmed)
    return bytes.count
  }

  private func openSocket(to target: UnsafeMutablePointer<curl_sockaddr>) -> curl_socket_t {
    guard mayConnect() else {
      refusedRepeat = true
      return CURL_SOCKET_BAD
    }
    guard reach.allows(Self.address(of: target)) else {
      refusedAddress = true
      return CURL_SOCKET_BAD
    }
    openedSocket = true
    // Commands that jobs start must not inherit the connection.
    let type: Int32 = target.pointee.socktype | Int32(SOCK_CLOEXEC.rawValue)
    let number: Int32 = socket(target.pointee.family, type, target.pointee.protocol)
    if number < 0 { wasShortOfSockets = Failure.remedy(forShortage: errno) != nil }
    return number
  }

  /// The declared field is too short for IPv6; curl allocates the rest behind it.
  private static func address(of target: UnsafeMutablePointer<curl_sockaddr>) -> [UInt8] {
    guard let field = target.pointer(to: \.addr).map(UnsafeRawPointer.init) else { return [] }
    switch target.pointee.family {
    case AF_INET:
      return withUnsafeBytes(of: field.loadUnaligned(as: sockaddr_in.self).sin_addr, Array.init)
    case AF_INET6:
      return withUnsafeBytes(of: field.loadUnaligned(as: sockaddr_in6.self).sin6_addr, Array.init)
    default: return []
    }
  }
}
