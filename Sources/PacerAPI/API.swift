import PacerDelivery
import PacerFitness
import PacerHTTP
import PacerStore
import PacerSystem
import PacerTime

/// Finds a request's endpoint, gives it a connection to the store, and turns errors into answers.
package final class API: Service {

  let host: any Host
  /// As the OpenAPI document lists them.
  let groups: [EndpointGroup]
  let consoleSessions: ConsoleSessions = .init()
  let latency: Histogram
  /// Mailed links and monitors need their pages whichever groups are served, so those have no tag.
  private let endpoints: [(tag: EndpointGroup.Tag?, endpoint: Endpoint)]
  private let pools: WorkloadPools = .init()
  private let log: Log

  /// Among them are its phrases in each language.
  package static var files: [String: String] { EmbeddedFiles.all }

  package init(host: some Host) {
    self.host = host
    groups = EndpointGroup.all(of: host)
    endpoints =
      groups.flatMap { group in group.endpoints.map { (group.tag, $0) } }
      + (MonitoringEndpoints.all + Page.endpoints).map { (nil, $0) }
      + Console.endpoints.map { (.admin, $0) }
    log = host.backend.location.log
    latency = host.backend.location.metrics.histogram(.latency)
  }

  package func respond(to request: Request) -> Response {
    let backend: Backend = host.backend
    let sites: CrossOrigin = backend.settings.crossOrigin
    return sites.sharing(
      sites.preflight(request) ?? respond(to: request, from: backend), with: request)
  }

  private func respond(to request: Request, from backend: Backend) -> Response {
    do {
      let (endpoint, variables): (Endpoint, JSON) = try route(
        request, among: backend.settings.groups)
      let stopwatch = Stopwatch()
      let response: Response = try pools.lend(in: endpoint.workload, from: backend.location) {
        store in
        answer(
          Exchange(
            request, to: endpoint, variables: variables, api: self, backend: backend, store: store))
      }
      latency.observe(
        microseconds: stopwatch.elapsedMicroseconds,
        [
          "method": endpoint.method.rawValue, "route": endpoint.path,
          "status": String(response.status),
        ])
      return Self.guarded(response)
    } catch {
      return refuse(error, in: backend.fitness.languages.accepted(by: request) ?? .en)
    }
  }

  package func respond(to error: ProtocolError) -> Response { refuse(error, in: .en) }

  private func route(_ request: Request, among served: Set<EndpointGroup.Tag>) throws -> (
    Endpoint, variables: JSON
  ) {
    let segments: [String] = try request.segments()
    let wanted: String = request.method == "HEAD" ? "GET" : request.method
    var allowed: [String] = []
    for (tag, endpoint) in endpoints {
      guard let variables = endpoint.match(segments), tag.map(served.contains) ?? true else {
        continue
      }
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
      // If the time or the language cannot be read from the store, fall back on defaults, so that
      // the original error is still the one reported.
      let problem = Problem(error, log: log) {
        (try? exchange.store.read(\.now)) ?? SystemClock().now
      }
      return problem.response(in: (try? exchange.language()) ?? .en, from: exchange.backend)
    }
  }

  private func refuse(_ error: any Error, in language: Language) -> Response {
    Self.guarded(
      Problem(error, log: log) { SystemClock().now }.response(in: language, from: host.backend))
  }

  private static func guarded(_ response: Response) -> Response {
    response.adding("Cache-Control", "no-store").adding("X-Content-Type-Options", "nosniff")
  }
}

extension Languages {
  func accepted(by request: Request) -> Language? {
    accepted(by: request.headers["accept-language"])
  }
}
