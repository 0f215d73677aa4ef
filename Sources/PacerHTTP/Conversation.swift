import Glibc
import PacerSystem
import PacerTime

/// One client's connection, served on its own thread.
final class Conversation {
  private struct ClientLeft: Error {}

  private let connection: Connections.Entry
  private let peer: String?
  private let server: Server
  private var sinceRequestBegan: Stopwatch = .init()
  /// This request's share of the memory for bodies.
  private var reservedBytes: Int = 0
  private var date: (unixSeconds: Int64, text: String) = (0, "")

  private static let lingerTime: Span = .seconds(1)

  private var socket: Descriptor { connection.socket }

  init(on connection: Connections.Entry, peer: String?, server: Server) {
    self.connection = connection
    self.peer = peer
    self.server = server
  }

  func run() {
    var reader = RequestReader(limits: server.limits, receive: receive)
    defer { releaseMemory() }
    do {
      while var request = try reader.next(
        invite: { try send("HTTP/1.1 100 Continue\r\n\r\n".bytes) }, reserve: reserveMemory)
      {
        request.peer = peer
        let isClosing: Bool = try server.whileAnswering {
          let response: Response = server.service.respond(to: request)
          request.body = []
          releaseMemory()
          let isClosing: Bool = !request.keepsAlive || server.isStopping
          try send(response, isClosing: isClosing, withBody: request.method != "HEAD")
          return isClosing
        }
        if isClosing { return }
        sinceRequestBegan = Stopwatch()
      }
    } catch let error as ProtocolError {
      releaseMemory()
      refuse(error)
    } catch {
      server.log.debug("a client left in mid-request")
    }
  }

  /// Closing with unread data resets the connection, and the client might never see why.
  func refuse(_ error: ProtocolError, lingering: Bool = true) {
    do {
      try send(server.service.respond(to: error), isClosing: true, withBody: true)
      shutdown(socket.number, Int32(SHUT_WR))
      let stopwatch = Stopwatch()
      while lingering, wait(for: POLLIN, upTo: Self.lingerTime - stopwatch.elapsed),
        try !socket.read(upTo: 65_536).isEmpty
      {}
    } catch {
      server.log.debug("a refused client left")
    }
  }

  private func reserveMemory(_ bytes: Int) throws {
    let patience: Span = server.limits.transferTime
    guard server.bodyMemory.acquire(bytes, withinMilliseconds: patience.milliseconds) else {
      throw ProtocolError(503, "too many large requests are waiting")
    }
    reservedBytes = bytes
    // The wait was not the client's doing.
    sinceRequestBegan = Stopwatch()
  }

  private func releaseMemory() {
    if reservedBytes > 0 { server.bodyMemory.release(reservedBytes) }
    reservedBytes = 0
  }

  private func receive(isMidRequest: Bool) throws -> [UInt8] {
    let limits: Limits = server.limits
    if !isMidRequest { connection.mark(isIdle: true) }
    let patience: Span =
      isMidRequest ? limits.transferTime - sinceRequestBegan.elapsed : limits.idleTime
    guard wait(for: POLLIN, upTo: patience) else {
      guard isMidRequest else { return [] }
      throw ProtocolError(408, "the request took longer than \(limits.transferTime) to arrive")
    }
    if !isMidRequest {
      connection.mark(isIdle: false)
      sinceRequestBegan = Stopwatch()
    }
    return try socket.read(upTo: 16 << 10)
  }

  private func send(_ response: Response, isClosing: Bool, withBody: Bool) throws {
    let now: Instant = SystemClock().now
    if now.unixSeconds != date.unixSeconds {
      date = (now.unixSeconds, now.emailDate.dropLast("+0000".count) + "GMT")
    }
    try send(response.serialised(date: date.text, isClosing: isClosing, withBody: withBody))
    if withBody { try response.spool?.eachPiece(send) }
  }

  private func send(_ bytes: [UInt8]) throws {
    let stopwatch = Stopwatch()
    var rest: ArraySlice<UInt8> = bytes[...]
    while !rest.isEmpty {
      let sent: Int = rest.withUnsafeBytes {
        Glibc.send(socket.number, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL | MSG_DONTWAIT))
      }
      if sent > 0 {
        rest = rest.dropFirst(sent)
      } else if errno != EAGAIN
        || !wait(for: POLLOUT, upTo: server.limits.transferTime - stopwatch.elapsed)
      {
        throw ClientLeft()
      }
    }
  }

  private func wait(for event: Int32, upTo span: Span) -> Bool {
    var watched = pollfd(fd: socket.number, events: Int16(event), revents: 0)
    return span > .zero
      && retryingInterrupts { poll(&watched, 1, Int32(clamping: span.milliseconds)) } > 0
  }
}
