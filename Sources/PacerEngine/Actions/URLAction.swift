import PacerSystem
import PacerTime

/// `URL=`: a POST, signed as a Standard Webhook. Only a 2xx answer succeeds.
struct URLAction: Action {
  let url: WebAddress
  let secrets: [WebhookSecret]
  let ownHeaders: OwnHeaders
  let reach: Reach

  static let usualTimeout: Span = .seconds(30)
  /// All that libcurl takes.
  private static let longest: Span = .days(24)

  var hasEffectsAtOnce: Bool { true }
  var rehearsal: any Action { StandIn(would: "post to \(url.host)") }

  func perform(_ attempt: Attempt) throws -> Outcome {
    let run: Run = attempt.run
    let request: JSON = [
      "job": run.job, "run": run.key, "scheduled_at": run.scheduledAt, "attempt": run.attempt,
      "payload": try run.payload.map(JSON.init(parsing:)),
    ]
    let body: [UInt8] = request.text.bytes
    let headers: [String: String] = WebhookSecret.headers(
      id: "run_" + run.fingerprint.hex, unixSeconds: SystemClock().now.unixSeconds, body: body,
      secrets: secrets)
    var call = HTTPCall(
      url: url, headers: ownHeaders.joining(headers), body: body,
      timeoutSeconds: max(1, min(attempt.timeLeft ?? Self.longest, Self.longest).secondsRoundedUp),
      reach: reach)
    call.mayGoTwice = false
    let reply: HTTPReply = try attempt.connections.forRequests.send(call, for: run.job)
    var kept = RunOutput(of: attempt, isLive: false)
    if let answer = String(utf8: reply.body).nonEmpty {
      kept.append(answer.redacting(call.credentials + ownHeaders.credentials).bytes)
    }
    let output: String = kept.finish()
    attempt.show(output)
    return Outcome(
      ending: (200..<300).contains(reply.status) ? .succeeded : .failed,
      result: "HTTP \(reply.status)", output: output)
  }
}

extension Run {
  /// 16 bytes that are the same in every attempt at this run.
  var fingerprint: [UInt8] { Array(Digest.sha256("\(job)/\(key)/\(scheduledAt)".bytes).prefix(16)) }
}
