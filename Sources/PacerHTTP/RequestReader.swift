import PacerSystem

/// Takes requests off a stream of bytes, within the limits. It knows nothing of sockets.
package struct RequestReader {
  private let limits: Limits
  /// Gives more bytes, or none at the end. Its argument says whether a request is under way.
  private let receive: (Bool) throws -> [UInt8]
  private var buffer: ArraySlice<UInt8> = []
  /// What is left of the current request's room for lines.
  private var lineRoom: Int = 0

  package init(limits: Limits, receive: @escaping (_ isMidRequest: Bool) throws -> [UInt8]) {
    self.limits = limits
    self.receive = receive
  }

  /// Nil if the stream ends between requests. `invite` answers `Expect: 100-continue`, and
  /// `reserve` is asked once for the memory that a large body may take, before that is read.
  package mutating func next(
    invite: () throws -> Void = {}, reserve: (_ bytes: Int) throws -> Void = { _ in }
  ) throws -> Request? {
    if buffer.isEmpty { buffer = try receive(false)[...] }
    guard !buffer.isEmpty else { return nil }
    lineRoom = limits.headBytes
    var request = try Request(lines: try lines())
    let framing: Framing = try request.framing()
    if case .length(let length) = framing {
      try checkBody(size: length)
      if length > limits.smallBodyBytes { try reserve(length) }
    }
    if request.headers["expect"]?.lowercased() == "100-continue" { try invite() }
    switch framing {
    case .length(let length): request.body = try take(length)
    case .chunked: request.body = try chunks(reserve: reserve)
    }
    return request
  }

  /// The lines up to an empty one.
  private mutating func lines() throws -> [[UInt8]] {
    var lines: [[UInt8]] = []
    while case let line = try line(), !line.isEmpty {
      guard lines.count <= limits.headerCount else {
        throw ProtocolError(431, "there are more than \(limits.headerCount) headers")
      }
      lines.append(line)
    }
    return lines
  }

  private mutating func line() throws -> [UInt8] {
    var searched: Int = 0
    while true {
      if let end = buffer.prefix(lineRoom).dropFirst(searched).firstIndex(of: 0x0A) {
        let line: ArraySlice<UInt8> = buffer[..<end]
        guard line.last == 0x0D else { throw ProtocolError(400, "a line does not end in CRLF") }
        lineRoom -= line.count + 1
        buffer = buffer[(end + 1)...]
        return Array(line.dropLast())
      }
      guard buffer.count < lineRoom else {
        throw ProtocolError(431, "the headers are larger than \(limits.headBytes.counting("byte"))")
      }
      searched = buffer.count
      try fill()
    }
  }

  private mutating func chunks(reserve: (Int) throws -> Void) throws -> [UInt8] {
    var body: [UInt8] = []
    while true {
      lineRoom = limits.headBytes
      let digits: [UInt8] = try line()
      guard (1...8).contains(digits.count), digits.allSatisfy({ $0.hexValue != nil }) else {
        throw ProtocolError(400, "a chunk's size is not plain hexadecimal")
      }
      let size: Int = digits.reduce(0) { $0 * 16 + ($1.hexValue ?? 0) }
      try checkBody(size: body.count + size)
      if (body.count..<body.count + size).contains(limits.smallBodyBytes) {
        try reserve(limits.bodyBytes)
      }
      body += try take(size)
      guard try take(2) == [0x0D, 0x0A] else {
        throw ProtocolError(400, "a chunk does not end where it says, or has trailers")
      }
      if size == 0 { return body }
    }
  }

  private func checkBody(size: Int) throws {
    guard size > limits.bodyBytes else { return }
    throw ProtocolError(413, "the body is larger than \(limits.bodyBytes.counting("byte"))")
  }

  private mutating func take(_ count: Int) throws -> [UInt8] {
    var taken: [UInt8] = []
    taken.reserveCapacity(count)
    while taken.count < count {
      if buffer.isEmpty { try fill() }
      let part: ArraySlice<UInt8> = buffer.prefix(count - taken.count)
      taken += part
      buffer = buffer.dropFirst(part.count)
    }
    return taken
  }

  private mutating func fill() throws {
    let more: [UInt8] = try receive(true)
    guard !more.isEmpty else { throw ProtocolError(400, "the request ends too soon") }
    // Starting afresh lets go of the requests that were read before this one.
    if buffer.startIndex > 0 { buffer = Array(buffer)[...] }
    buffer += more
  }
}
