import PacerSystem
import PacerTime

extension HTTPReply {
  var isSuccess: Bool { (200..<300).contains(status) }

  /// `null` for a body that is not JSON, such as a proxy's error page. `answer` quotes those.
  var document: JSON { (try? JSON(bytes: body)) ?? .null }

  var requestedWait: Span? { retryAfterSeconds.map(Span.seconds) }

  /// The status with the provider's explanation, or failing that its whole reply.
  func answer(_ explanation: String? = nil) -> String {
    "HTTP \(status) \(explanation?.nonEmpty ?? String(utf8: body))".trimmed
  }

  /// What a refusal means when the provider's own error code says no more than its status.
  func refusal(_ explanation: String? = nil, wait: Span? = nil) -> SendResult {
    let wait: Span? = [wait, requestedWait].compactMap { $0 }.max()
    return switch status {
    // A redirect or a missing page means a wrong address, account or domain in the settings.
    case ..<400, 401...405, 407, 410, 502, 503: .down(answer(explanation), after: wait)
    case 408, 429, 500...: .retry(answer(explanation), after: wait)
    default: .permanent(answer(explanation))
    }
  }

  /// The time until `X-RateLimit-Reset`, which counts `unit`s since 1970 on the real clock.
  func waitForReset(in unit: Span) -> Span? {
    guard status == 429, let count = headers["x-ratelimit-reset"].flatMap({ Int($0) }) else {
      return nil
    }
    return max(.zero, Instant(milliseconds: (unit * count).milliseconds) - SystemClock().now)
  }
}
