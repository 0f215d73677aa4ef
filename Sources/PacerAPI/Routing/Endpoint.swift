import PacerFitness
import PacerHTTP
import PacerMembers
import PacerSystem

/// One row of the route table. Access control, validation and the OpenAPI document all follow
/// from it, so a handler only calls an operation and returns.
final class Endpoint: Sendable {
  enum Method: String, Sendable {
    case get, post, put, patch, delete
  }

  /// What a generated client calls it.
  let id: String
  let method: Method
  /// With `{name}` for a part that varies. `{id}` is always a member.
  let path: String
  let summary: String
  let access: Access
  /// What it does to the member in its path. Unless it says otherwise, any write alters them.
  let act: Act
  let query: [Parameter]
  /// The fields of the JSON object, or for a page those of its form.
  let body: [Parameter]
  /// On success.
  let status: Int
  let workload: Workload
  let traits: Traits
  let result: any JSONShaped.Type
  let respond: @Sendable (Exchange) throws -> Response
  private let pattern: [String]
  /// The path's literal segments, last first: paths share their beginnings, so a mismatch is found
  /// sooner from the end.
  private let fixedParts: [(index: Int, part: String)]

  struct Traits: OptionSet, Sendable {
    let rawValue: Int

    /// It counts or creates something, so `Exchange.write` honours `Idempotency-Key`.
    static let idempotent: Traits = .init(rawValue: 1)
    /// It takes a form, and ignores unknown fields.
    static let page: Traits = .init(rawValue: 2)
    /// Its body's field names are the caller's own.
    static let openBody: Traits = .init(rawValue: 4)
    /// It is open even to a session whose password must be changed.
    static let takesTemporaryPassword: Traits = .init(rawValue: 8)
    /// It answers 200 where it finds what it would have created.
    static let mayUpdate: Traits = .init(rawValue: 16)
  }

  /// The type that the handler returns gives the schema of the answer.
  convenience init<Result: JSONShaped>(
    _ id: String, _ method: Method, _ path: String, _ summary: String, access: Access,
    act: Act? = nil,
    query: [Parameter] = [], body: [Parameter] = [], status: Int = 200, workload: Workload? = nil,
    traits: Traits = [], handler: @escaping @Sendable (Exchange) throws -> Result
  ) {
    let isListing: Bool = method == .get && Result.self is any Sliceable.Type
    self.init(
      id, method, path, summary, access: access, act: act,
      query: query + (isListing ? Parameter.slicing : []), body: body, status: status,
      workload: workload, traits: traits, writing: Result.self
    ) { exchange in
      let result: Result = try handler(exchange)
      let slice: JSON? = isListing ? try (result as? any Sliceable)?.slice(for: exchange) : nil
      return Response(exchange.status ?? status, json: slice ?? result.json)
    }
  }

  /// For a handler that makes the response itself.
  init(
    _ id: String, _ method: Method, _ path: String, _ summary: String, access: Access,
    act: Act? = nil,
    query: [Parameter] = [], body: [Parameter] = [], status: Int = 200, workload: Workload? = nil,
    traits: Traits = [], writing result: any JSONShaped.Type,
    respond: @escaping @Sendable (Exchange) throws -> Response
  ) {
    self.id = id
    self.method = method
    self.path = path
    self.summary = summary
    self.access = access
    self.act = act ?? (method == .get ? .read : .alter)
    self.query = query
    self.body = body
    self.status = status
    self.workload = workload ?? (method == .get ? .reading : .writing)
    self.traits = traits
    self.result = result
    self.respond = respond
    let parts: [String] = path.split(separator: "/").map(String.init)
    pattern = parts
    fixedParts = parts.indices.reversed().map { ($0, parts[$0]) }.filter { !$0.1.hasPrefix("{") }
  }

  /// One for a browser or a monitor, which the OpenAPI document leaves out.
  static func page(
    _ method: Method, _ path: String, query: [Parameter] = [], form: [Parameter] = [],
    workload: Workload? = nil,
    respond: @escaping @Sendable (Exchange) throws -> Response
  ) -> Endpoint {
    Endpoint(
      path, method, path, "", access: .anyone, query: query, body: form, workload: workload,
      traits: .page,
      writing: JSON.self, respond: respond)
  }

  var forDailyUse: Endpoint {
    Endpoint(
      id, method, path, summary, access: access, act: method == .get ? .read : .use, query: query,
      body: body, status: status, workload: workload, traits: traits, writing: result,
      respond: respond)
  }

  var pathParameters: [String] { pattern.compactMap(Self.variable) }

  /// The values of the path's variables, if it matches.
  func match(_ segments: [String]) -> [JSON.Field]? {
    guard segments.count == pattern.count else { return nil }
    for (index, part) in fixedParts where segments[index] != part { return nil }
    return zip(pattern, segments).compactMap { part, value in
      Self.variable(part).map { JSON.Field($0, value) }
    }
  }

  private static func variable(_ part: String) -> String? {
    part.utf8.first == UInt8(ascii: "{") ? String(part.dropFirst().dropLast()) : nil
  }
}

extension Response {
  init(_ status: Int = 200, json: some JSONValue) {
    self.init(status, type: "application/json", body: json.json.text.bytes)
  }
}
