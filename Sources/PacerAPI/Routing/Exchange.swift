import PacerDelivery
import PacerEngine
import PacerFitness
import PacerHTTP
import PacerStore
import PacerSystem

/// One request on its way through a handler.
final class Exchange {
  let request: Request
  let endpoint: Endpoint
  let host: any Host
  /// Taken once, so that a reload cannot change it in mid-request.
  let backend: Backend
  let store: Store
  let phrases: Phrases
  private(set) var caller: Caller?
  private(set) var body: JSON = [:]
  private var query: JSON = [:]
  private let variables: JSON
  private var admitted: MemberKey?

  private static let longestIdempotencyKey: Int = 255

  init(
    _ request: Request, to endpoint: Endpoint, variables: JSON, host: any Host, backend: Backend,
    store: Store, phrases: Phrases
  ) {
    self.request = request
    self.endpoint = endpoint
    self.variables = variables
    self.host = host
    self.backend = backend
    self.store = store
    self.phrases = phrases
  }

  /// Access is settled before the input is looked at, so a stranger learns nothing from errors.
  func run() throws -> Response {
    if endpoint.access != .anyone {
      let caller: Caller =
        try isFromConsole
        ? fitness.authenticateAdmin(seat().credential, in: store)
        : fitness.authenticate(bearerToken(), in: store)
      self.caller = caller
      if caller.session?.mustChangePassword == true,
        !endpoint.traits.contains(.takesTemporaryPassword)
      {
        throw Refusal(.forbidden, "password_change_required", "POST /v1/auth/password first")
      }
      admitted = try endpoint.access.admit(caller, to: variables["id"].string, in: self)
      if variables["id"] != .null { try read(authorise) }
    }
    try readInput()
    return try endpoint.handler(self).response(status: endpoint.status)
  }

  var fitness: Fitness { backend.fitness }
  var actor: Actor { caller?.actor ?? "anonymous" }

  var authority: Authority {
    get throws {
      guard let caller else { throw Failure.work("\(endpoint.path) has no caller") }
      return caller.authority
    }
  }

  /// The client's address, seen through any trusted proxy.
  var client: String? { backend.settings.proxies.client(of: request) }

  /// The member in the path, or the session's own.
  var member: MemberKey {
    get throws {
      guard let admitted else { throw Failure.work("\(endpoint.path) is about no member") }
      return admitted
    }
  }

  /// What the request asks for, or else what its member speaks.
  func language() throws -> Language {
    try Language(accepting: request.headers["accept-language"])
      ?? (admitted ?? caller?.session?.member).map { key in
        try read { try $0.members.get(key).language }
      }
      ?? .en
  }

  // MARK: Input, from the path, the body or the query

  func json(_ name: String) -> JSON {
    [variables, body, query].lazy.map { $0[name] }.first { $0 != .null } ?? .null
  }

  func value<Value: Parsable>(_ name: String) throws -> Value? {
    let given: JSON = json(name)
    return given == .null ? nil : try locating(name) { try Value(parsing: given.plainText) }
  }

  func required<Value: Parsable>(_ name: String) throws -> Value {
    guard let given: Value = try value(name) else { throw Failure.input("\(name) is missing") }
    return given
  }

  func secret(_ name: String) throws -> Secret { Secret(try required(name)) }

  var idempotencyKey: String? {
    endpoint.traits.contains(.idempotent) ? request.headers["idempotency-key"] : nil
  }

  // MARK: The store

  func read<Value>(_ work: (Scope) throws -> Value) throws -> Value {
    try fitness.read(from: store, work)
  }

  /// Reads the member as of now.
  func readMember(_ work: (Scope, Member) throws -> JSON) throws -> JSON {
    try fitness.read(member, from: store, work)
  }

  /// `beforeRepeating` is given a stored answer, and may refuse to let it go out again.
  func write(
    _ work: (Scope) throws -> JSON, beforeRepeating: (Scope, JSON) throws -> Void = { _, _ in }
  ) throws -> JSON {
    guard let key = idempotencyKey else { return try writeIfStillAllowed(work) }
    guard (1...Self.longestIdempotencyKey).contains(key.utf8.count) else {
      throw Failure.input("an Idempotency-Key has 1 to \(Self.longestIdempotencyKey) bytes")
    }
    // A member's keys are theirs whoever sends them, and whether the path says `me` or their id.
    let owner: String = admitted.map { "member:\($0)" } ?? actor.rawValue
    let rest: JSON = .object(variables.fields.filter { $0.name != "id" })
    let content: JSON = rest.merging(.object(body.fields.sorted { $0.name < $1.name }))
    return try writeIfStillAllowed { scope in
      try scope.once(
        for: "\(owner) \(endpoint.path) \(key)", request: content.text.bytes, member: admitted,
        beforeRepeating: { try beforeRepeating(scope, $0) }
      ) {
        try work(scope)
      }
    }
  }

  /// Changes the member, after settling all that is due for them.
  func writeMember(_ work: (Scope, Member) throws -> JSON) throws -> JSON {
    try write { try work($0, $0.settled(member)) }
  }

  private func writeIfStillAllowed(_ work: (Scope) throws -> JSON) throws -> JSON {
    try fitness.write(to: store) { scope in
      try caller?.confirm(in: scope)
      if variables["id"] != .null { try authorise(in: scope) }
      return try work(scope)
    }
  }

  private func authorise(in scope: Scope) throws {
    try authority.require(endpoint.act, on: member, in: scope)
  }

  private func bearerToken() throws -> Secret {
    let credentials: String = request.headers["authorization"] ?? ""
    guard credentials.utf8.map({ $0 | 0x20 }).starts(with: "bearer ".utf8) else {
      throw Refusal(.unauthenticated, "token_missing", "send Authorization: Bearer TOKEN")
    }
    return Secret(String(utf8: credentials.utf8.dropFirst("bearer".count).drop { $0 == 0x20 }))
  }

  private func readInput() throws {
    let isPage: Bool = endpoint.traits.contains(.page)
    query = try endpoint.query.object(from: request.queryFields())
    try endpoint.query.check(query, allowingOthers: isPage)
    if isPage {
      // A one-click unsubscribe may come as multipart, which holds nothing that is needed.
      let isMultipart: Bool = request.headers["content-type"]?.hasPrefix("multipart/") ?? false
      body = try endpoint.body.object(from: isMultipart ? [] : formFields(request.body))
    } else if !request.body.isEmpty {
      body = try JSON(bytes: request.body)
      guard case .object = body else { throw Failure.input("the body must be a JSON object") }
    }
    try endpoint.body.check(body, allowingOthers: isPage || endpoint.traits.contains(.openBody))
  }
}
