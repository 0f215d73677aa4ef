import PacerDelivery
import PacerFitness
import PacerHTTP
import PacerStore
import PacerSystem
import PacerTime

/// Finds a request's endpoint, gives it a connection to the store, and turns errors into answers.
package final class API: Service {
  static let endpoints: [Endpoint] = [
    JoiningEndpoints.all,
    SessionEndpoints.all,
    PasswordEndpoints.all,
    IdentityEndpoints.all,
    SubscriptionEndpoints.all,
    BookingEndpoints.all.map(\.forDailyUse),
    MemberEndpoints.all,
    HabitEndpoints.all.map(\.forDailyUse),
    PlanEndpoints.all.map(\.forDailyUse),
    PrivacyEndpoints.all,
    ConsentEndpoints.all,
    SandboxEndpoints.all,
    MonitoringEndpoints.all,
    PerkEndpoints.all.map(\.forDailyUse),
    NutritionEndpoints.all.map(\.forDailyUse),
    PreferenceEndpoints.all,
    RatingEndpoints.all.map(\.forDailyUse),
    TierEndpoints.all,
    JobEndpoints.all,
    RunEndpoints.all,
    OutboxEndpoints.all,
    HistoryEndpoints.all,
    OverviewEndpoints.all,
    [OpenAPI.endpoint],
    PhoneEndpoints.all,
    SignUpEndpoints.all,
    Page.endpoints,
    Console.endpoints,
  ].flatMap { $0 }

  private let host: any Host
  private let phrases: Phrases
  private let lanes: Lanes = Lanes()

  package init(host: any Host) throws {
    self.host = host
    phrases = try Phrases()
  }

  package func respond(to request: Request) -> Response {
    do {
      let (endpoint, variables): (Endpoint, JSON) = try Self.route(request)
      let backend: Backend = host.backend
      let stopwatch: Stopwatch = Stopwatch()
      let response: Response = try lanes.lend(in: endpoint.lane, from: backend.location) { store in
        answer(
          Exchange(
            request, to: endpoint, variables: variables, host: host, backend: backend, store: store,
            phrases: phrases))
      }
      MonitoringEndpoints.latency.observe(
        microseconds: stopwatch.elapsedMicroseconds,
        [
          "method": endpoint.method.rawValue, "route": endpoint.path,
          "status": String(response.status),
        ])
      return Self.guarded(response)
    } catch {
      return refuse(error, in: Language(accepting: request.headers["accept-language"]) ?? .en)
    }
  }

  package func respond(to error: ProtocolError) -> Response { refuse(error, in: .en) }

  private static func route(_ request: Request) throws -> (Endpoint, variables: JSON) {
    let segments: [String] = try request.segments()
    let wanted: String = request.method == "HEAD" ? "GET" : request.method
    var allowed: [String] = []
    for endpoint in endpoints {
      guard let variables = endpoint.match(segments) else { continue }
      let method: String = endpoint.method.rawValue.uppercased()
      if method == wanted { return (endpoint, .object(variables)) }
      allowed.append(method)
    }
    guard !allowed.isEmpty else {
      throw Problem(status: 404, code: "not_found", detail: "no such route; see /openapi.json")
    }
    let methods: String = allowed.joined(separator: ", ")
    throw Problem(
      status: 405, code: "method_not_allowed", detail: "use \(methods)",
      headers: [("Allow", methods)])
  }

  private func answer(_ exchange: Exchange) -> Response {
    do {
      return try exchange.run()
    } catch {
      // If the store cannot be read for these, the error at hand is still the one to report.
      let problem: Problem = Problem(error) {
        (try? exchange.store.read(\.now)) ?? SystemClock().now
      }
      return problem.response(in: (try? exchange.language()) ?? .en, from: phrases)
    }
  }

  private func refuse(_ error: any Error, in language: Language) -> Response {
    Self.guarded(Problem(error) { SystemClock().now }.response(in: language, from: phrases))
  }

  private static func guarded(_ response: Response) -> Response {
    response.adding("Cache-Control", "no-store").adding("X-Content-Type-Options", "nosniff")
  }
}
