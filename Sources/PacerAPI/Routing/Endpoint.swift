import PacerFitness
import PacerHTTP
import PacerSystem

/// One row of the route table. Access control, validation and the OpenAPI document all follow
/// from it, so a handler only calls an operation and returns.
final class Endpoint: Sendable {
  enum Method: String, Sendable {
    case get, post, put, patch, delete
  }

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
  let lane: Lane
  let traits: Traits
  let handler: @Sendable (Exchange) throws -> any Reply
  private let pattern: [String]
  /// Last first, since that is where paths differ.
  private let fixedParts: [(index: Int, part: String)]

  struct Traits: OptionSet, Sendable {
    let rawValue: Int

    /// It counts or creates something, so `Exchange.write` honours `Idempotency-Key`.
    static let idempotent: Traits = Traits(rawValue: 1)
    /// It is for a browser or a monitor: it takes a form, ignores unknown fields, and is left out
    /// of the OpenAPI document.
    static let page: Traits = Traits(rawValue: 2)
    /// Its body's field names are the caller's own.
    static let openBody: Traits = Traits(rawValue: 4)
    /// It is open even to a session whose password must be changed.
    static let takesTemporaryPassword: Traits = Traits(rawValue: 8)
  }

  init(
    _ method: Method, _ path: String, _ summary: String, access: Access, act: Act? = nil,
    query: [Parameter] = [],
    body: [Parameter] = [], status: Int = 200, lane: Lane? = nil, traits: Traits = [],
    handler: @escaping @Sendable (Exchange) throws -> any Reply
  ) {
    self.method = method
    self.path = path
    self.summary = summary
    self.access = access
    self.act = act ?? (method == .get ? .read : .alter)
    self.query = query
    self.body = body
    self.status = status
    self.lane = lane ?? (method == .get ? .reading : .writing)
    self.traits = traits
    self.handler = handler
    let parts: [String] = path.split(separator: "/").map(String.init)
    pattern = parts
    fixedParts = parts.indices.reversed().map { ($0, parts[$0]) }.filter { !$0.1.hasPrefix("{") }
  }

  /// For a route about what members do in the app, which leaves the account itself alone.
  var forDailyUse: Endpoint {
    Endpoint(
      method, path, summary, access: access, act: method == .get ? .read : .use, query: query,
      body: body, status: status, lane: lane, traits: traits, handler: handler)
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

/// What a handler returns: JSON, or a whole response.
protocol Reply {
  func response(status: Int) -> Response
}

extension Response: Reply {
  func response(status: Int) -> Response { self }
}

extension JSON: Reply {
  func response(status: Int) -> Response {
    status == 204 ? Response(204) : Response(status, type: "application/json", body: text.bytes)
  }
}
