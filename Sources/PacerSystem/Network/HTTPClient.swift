import CCurl

package struct HTTPCall: Sendable {
  package var method: String
  package var url: WebAddress
  package var headers: [String: String]
  package var body: [UInt8]
  package var timeoutSeconds: Int
  package var reach: Reach
  /// Whether it is sent again if a connection that was kept open closes without an answer.
  package var mayGoTwice: Bool = true

  package init(
    method: String = "POST", url: WebAddress, headers: [String: String] = [:], body: [UInt8] = [],
    timeoutSeconds: Int = 30, reach: Reach
  ) {
    self.method = method
    self.url = url
    self.headers = headers
    self.body = body
    self.timeoutSeconds = timeoutSeconds
    self.reach = reach
  }

  /// The secrets that this request carries, to be redacted from any answer that quotes them.
  package var credentials: [Secret] {
    let (scheme, value): (String, String) = headers["authorization"]?.cut(at: " ") ?? ("", "")
    let pair: [UInt8]? = scheme == "Basic" ? [UInt8](base64: value) : nil
    let password: String? = pair.flatMap { String(utf8: $0).cut(at: ":")?.after }
    return [value, password].compactMap { $0.map(Secret.init) } + url.credentials
  }
}

package struct HTTPReply: Sendable {
  package let status: Int
  /// By lower-case name; repeated ones are joined by commas.
  package let headers: [String: String]
  /// The first 64 KiB.
  package let body: [UInt8]
  /// From `Retry-After`, and at most a day.
  package let retryAfterSeconds: Int?
}

/// Blocking HTTP for one thread at a time. It reuses connections and follows no redirect.
package final class HTTPClient {
  private let caFile: String?
  private var handles: [Reach: CurlHandle] = [:]
  /// Whether the last request went over the connection of an earlier one.
  package private(set) var hasReusedConnection: Bool = false

  package init(caFile: String? = nil) throws {
    try CurlHandle.checkReadable(caFile: caFile)
    self.caFile = caFile
  }

  /// Every HTTP status counts as a reply. An `input` failure means that the call is not allowed, so
  /// repeating it is useless. A failure for which `mayPass` is true means that nothing was sent.
  package func send(_ request: HTTPCall) -> Result<HTTPReply, Failure> {
    Result { () throws(Failure) in
      let outcome: CurlHandle.Outcome = try handle(for: request.reach).perform(
        Self.options(for: request), at: request.url, timeoutSeconds: request.timeoutSeconds,
        mayGoTwice: request.mayGoTwice)
      hasReusedConnection = !outcome.transfer.openedSocket
      guard outcome.status == CURLE_OK || outcome.transfer.isBodyCut else {
        throw Self.failure(of: outcome)
      }
      return Self.reply(from: outcome)
    }
  }

  /// Nil unless the text is a date in one of the forms that HTTP and mail use.
  package static func unixSeconds(ofDate text: String) -> Int? {
    let seconds: Int = curl_getdate(text, nil)
    return seconds > 0 ? seconds : nil
  }

  /// curl reports a lack of descriptors as whichever step happened to need one.
  private static func failure(of outcome: CurlHandle.Outcome) -> Failure {
    let beforeSending: [CURLcode] = [
      CURLE_FAILED_INIT, CURLE_OUT_OF_MEMORY, CURLE_COULDNT_RESOLVE_PROXY,
      CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT, CURLE_SSL_CACERT_BADFILE,
    ]
    guard beforeSending.contains(outcome.status),
      outcome.transfer.wasShortOfSockets || Descriptor.areScarce
    else { return .work(outcome.reason) }
    return Failure.work(outcome.reason, remedy: "Raise the limit on open files.").because(.passing)
  }

  private func handle(for reach: Reach) throws(Failure) -> CurlHandle {
    if let handle = handles[reach] { return handle }
    let handle = try CurlHandle(reach: reach, caFile: caFile)
    handles[reach] = handle
    return handle
  }

  private static func options(for request: HTTPCall) throws(Failure) -> [CurlHandle.Option] {
    guard request.url.scheme.hasPrefix("http") else {
      throw Failure.input("\(request.url) is not a web address", remedy: "Use https:// or http://.")
    }
    guard isToken(request.method) else {
      throw Failure.input(
        "\(request.method.quoted) is not an HTTP method", remedy: "Use one like POST.")
    }
    let method: String = request.method.uppercased()
    var options: [CurlHandle.Option] = [
      .text(CURLOPT_URL, request.url.text), .text(CURLOPT_USERAGENT, "pacer"),
      .text(CURLOPT_USERNAME, request.url.user),
      .text(CURLOPT_PASSWORD, request.url.password?.revealed),
      .text(CURLOPT_CUSTOMREQUEST, method),
      .list(CURLOPT_HTTPHEADER, try headerLines(request.headers)),
    ]
    if method == "HEAD" {
      options.append(.number(CURLOPT_NOBODY, 1))
    } else if !request.body.isEmpty || ["POST", "PUT", "PATCH"].contains(method) {
      options.append(.postBody(request.body))
    }
    return options
  }

  private static func headerLines(_ headers: [String: String]) throws(Failure) -> [String] {
    // Without this, curl waits for permission before it sends a large body.
    var lines: [String] = ["Expect:"]
    for (name, value) in headers.sorted(by: <) {
      guard isToken(name), value.utf8.allSatisfy({ $0 >= 0x20 || $0 == 0x09 }) else {
        throw Failure.input(
          "the header \(name.quoted) cannot be sent",
          remedy: "Remove line breaks and control characters, and spaces from its name.")
      }
      // curl drops `Name:`, and sends `Name;` as an empty header.
      lines.append(value.trimmed.isEmpty ? "\(name);" : "\(name): \(value)")
    }
    return lines
  }

  static func isToken(_ text: String) -> Bool {
    !text.isEmpty
      && text.utf8.allSatisfy {
        $0.isLowercaseOrDigit || $0.isCapital || "-!#$%&'*+.^_`|~".utf8.contains($0)
      }
  }

  private static func reply(from outcome: CurlHandle.Outcome) -> HTTPReply {
    var headers: [String: String] = [:]
    for line in outcome.transfer.lines {
      if line.hasPrefix("HTTP/") {
        headers = [:]  // Those so far were of an interim reply.
      } else if let (name, value) = line.cut(at: ":") {
        headers.merge([name.lowercased(): value.trimmed]) { "\($0), \($1)" }
      }
    }
    // curl gives 0 for a missing or unreadable value too, and a negative number for a past date.
    let isGiven: Bool = outcome.retryAfterSeconds != 0 || headers["retry-after"] == "0"
    return HTTPReply(
      status: outcome.responseCode, headers: headers, body: outcome.transfer.body,
      retryAfterSeconds: isGiven ? outcome.retryAfterSeconds.clamped(to: 0...86_400) : nil)
  }
}
