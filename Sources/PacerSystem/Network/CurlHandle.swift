import CCurl

/// One curl easy handle and its open connections, for one thread at a time. The reach is fixed,
/// since a reused connection is not checked again.
final class CurlHandle {
  enum Option {
    case number(CURLoption, Int)
    case text(CURLoption, String?)
    case list(CURLoption, [String])
    case postBody([UInt8])
  }

  struct Outcome {
    let status: CURLcode
    /// The last HTTP status or SMTP reply code; 0 if there was none.
    let responseCode: Int
    let retryAfterSeconds: Int
    let transfer: CurlTransfer
    /// Why the transfer failed, if it did.
    let reason: String
  }

  private static let startup: CURLcode = curl_global_init(Int(CURL_GLOBAL_DEFAULT))
  private static let timeouts: ClosedRange<Int> = 1...86_400

  private let curl: UnsafeMutableRawPointer
  private let reach: Reach
  private let caFile: String?

  init(reach: Reach, caFile: String?) throws(Failure) {
    guard Self.startup == CURLE_OK, let curl = curl_easy_init() else {
      throw Failure.work("libcurl cannot start", remedy: "Check its installation.")
    }
    self.curl = curl
    self.reach = reach
    self.caFile = caFile
  }

  deinit { curl_easy_cleanup(curl) }

  /// Finds a mistyped path at startup instead of at the first message.
  static func checkReadable(caFile: String?) throws {
    if let caFile { _ = try Descriptor(reading: caFile).read(upTo: 1) }
  }

  func perform(
    _ options: [Option], at url: WebAddress, timeoutSeconds: Int, upload: [UInt8] = [],
    mayGoTwice: Bool = true
  ) throws(Failure) -> Outcome {
    let transfer = CurlTransfer(reach: reach, upload: upload) { [curl] in
      mayGoTwice || pacer_curl_bytes_requested(curl) == 0
    }
    let detail: UnsafeMutablePointer<CChar> = .allocate(capacity: Int(CURL_ERROR_SIZE))
    detail.initialize(repeating: 0, count: Int(CURL_ERROR_SIZE))
    var lists: [UnsafeMutablePointer<curl_slist>?] = []
    defer {
      // A reset keeps the connections, and drops every pointer to what is freed here.
      withExtendedLifetime(transfer) { curl_easy_reset(curl) }
      for list in lists { curl_slist_free_all(list) }
      detail.deallocate()
    }
    var results: [CURLcode] = transfer.attach(to: curl)
    results.append(pacer_curl_set_pointer(curl, CURLOPT_ERRORBUFFER, detail))
    for option in commonOptions(for: url, timeoutSeconds: timeoutSeconds) + options {
      results.append(set(option, keeping: &lists))
    }
    if let refusal = results.first(where: { $0 != CURLE_OK }) {
      throw Failure.work(
        "libcurl refuses an option: \(String(cString: curl_easy_strerror(refusal)))")
    }
    let status: CURLcode = curl_easy_perform(curl)
    let isOutOfReach: Bool = transfer.refusedAddress && !transfer.openedSocket
    if status != CURLE_OK, isOutOfReach {
      let wanted: String = reach == .loopbackOnly ? "loopback" : "public"
      throw Failure.input(
        "\(url.host) is not a \(wanted) address", remedy: "Only \(wanted) hosts are allowed here.")
    }
    let reason: String =
      transfer.refusedRepeat
      ? "the connection closed without an answer"
      : String(cString: detail).nonEmpty ?? String(cString: curl_easy_strerror(status))
    return Outcome(
      status: status, responseCode: pacer_curl_response_code(curl),
      retryAfterSeconds: pacer_curl_retry_after(curl), transfer: transfer,
      reason: "\(url.host):\(url.port): \(reason.trimmed.printable)")
  }

  private func commonOptions(for url: WebAddress, timeoutSeconds: Int) -> [Option] {
    let timeout: Int = timeoutSeconds.clamped(to: Self.timeouts)
    // Through a proxy, the reach would be checked against the proxy's address.
    let isDirect: Bool = reach != .anywhere || url.isLoopback
    return [
      .number(CURLOPT_NOSIGNAL, 1), .number(CURLOPT_TIMEOUT, timeout),
      // SMTP's QUIT ignores the overall timeout.
      .number(CURLOPT_SERVER_RESPONSE_TIMEOUT, timeout),
      .text(CURLOPT_CAINFO, caFile), .text(CURLOPT_PROXY, isDirect ? "" : nil),
    ]
  }

  private func set(
    _ option: Option, keeping lists: inout [UnsafeMutablePointer<curl_slist>?]
  ) -> CURLcode {
    switch option {
    case .number(let name, let value): return pacer_curl_set_number(curl, name, value)
    case .text(let name, let value):
      return value?.withCString { pacer_curl_set_pointer(curl, name, $0) } ?? CURLE_OK
    case .list(let name, let values):
      var list: UnsafeMutablePointer<curl_slist>?
      defer { lists.append(list) }
      for value in values {
        guard let longer = curl_slist_append(list, value) else { return CURLE_OUT_OF_MEMORY }
        list = longer
      }
      return pacer_curl_set_pointer(curl, name, list)
    case .postBody(let bytes):
      let sized: CURLcode = pacer_curl_set_number(curl, CURLOPT_POSTFIELDSIZE, bytes.count)
      return sized == CURLE_OK ? pacer_curl_set_pointer(curl, CURLOPT_COPYPOSTFIELDS, bytes) : sized
    }
  }
}
