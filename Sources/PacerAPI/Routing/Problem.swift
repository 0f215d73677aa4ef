import PacerDelivery
import PacerFitness
import PacerHTTP
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// An error as RFC 9457 describes it. `code` is for programs and never changes, `title` is for the
/// member in their language, and `detail` is for the developer.
struct Problem: Error {
  /// The fields that every problem has.
  struct Body: Record {
    let type: String
    let title: String
    let status: Int
    let code: String
    let detail: String

    static let schemaName: String = "Problem"
  }

  let status: Int
  let code: String
  let detail: String
  var extras: JSON = [:]
  var headers: [(name: String, value: String)] = []

  static func busy(_ detail: String) -> Problem {
    Problem(status: 503, code: "unavailable", detail: detail, headers: [("Retry-After", "1")])
  }

  func response(in language: Language, from backend: Backend) -> Response {
    let title: String = backend.phrase(code, in: language, extras) ?? Response.phrase(for: status)
    let body = Body(
      type: "urn:pacer:problem:\(code)", title: title, status: status, code: code, detail: detail)
    var response = Response(
      status, type: "application/problem+json", body: extras.merging(body.json).text.bytes)
    response.headers += headers + [("Content-Language", language.rawValue)]
    return response
  }
}

extension Problem {
  /// `now` is the store's time, which on a sandbox is not the system's.
  init(_ error: any Error, log: Log, now: () -> Instant) {
    switch error {
    case let problem as Problem: self = problem
    case let refusal as Refusal: self.init(refusal, now: now)
    case let failure as Failure where failure.obstacle == .missing:
      self.init(status: 404, code: "not_found", detail: failure.cause)
    case let failure as Failure where failure.obstacle == .wrongState:
      self.init(status: 409, code: "wrong_state", detail: failure.cause)
    case let failure as Failure where failure.kind == .input:
      self.init(status: 400, code: "invalid_request", detail: failure.description)
    case let broken as ProtocolError:
      let code: String = broken.status == 503 ? "unavailable" : "bad_http"
      self.init(status: broken.status, code: code, detail: broken.reason)
    default:
      // The cause may name files on this machine, so it goes only to the log.
      log.error("a request failed", ["error": "\(error)"])
      let isPassing: Bool =
        error is Failure || error is StoreLost || (error as? StoreError)?.isEnvironmental == true
      self =
        isPassing
        ? .busy("the store cannot do this now; the daemon's log says why")
        : Problem(status: 500, code: "internal_error", detail: "the daemon's log has the cause")
    }
  }

  private init(_ refusal: Refusal, now: () -> Instant) {
    let status: Int =
      switch refusal.kind {
      case .invalid: 400
      case .unauthenticated: 401
      case .forbidden: 403
      case .missing: 404
      case .conflict: 409
      case .limited: 429
      }
    self.init(
      status: status, code: refusal.code, detail: refusal.description, extras: refusal.details)
    if status == 401 { headers.append(("WWW-Authenticate", "Bearer")) }
    if let time = refusal.retryAt {
      headers.append(("Retry-After", String(max(1, (time - now()).secondsRoundedUp))))
    }
  }
}
