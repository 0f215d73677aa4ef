import PacerDelivery
import PacerEngine
import PacerFitness
import PacerHTTP
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// One request on its way through a handler.
final class Exchange {
  let request: Request
  let endpoint: Endpoint
  let api: API
  /// Taken once, so that a reload cannot change it in mid-request.
  let backend: Backend
  let store: Store

  private(set) var caller: Caller?
  private(set) var body: JSON = [:]
  /// Set by a handler whose success is not the endpoint's usual one.
  var status: Int?
  private var query: JSON = [:]
  private let variables: JSON
  private var admitted: MemberKey?

  private static let longestIdempotencyKey: Int = 255

  init(
    _ request: Request, to endpoint: Endpoint, variables: JSON, api: API, backend: Backend,
    store: Store
  ) {
    self.request = request
    self.endpoint = endpoint
    self.variables = variables
    self.api = api
    self.backend = backend
    self.store = store

  }

  /// Access is settled before the input is looked at, so a stranger learns nothing from errors.
  func run() throws -> Response {
    if endpoint.access != .anyone {
      let caller: Caller =
        try isFromConsole
        ? fitness.authenticateAdmin(consoleSession().credential, in: store)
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
    return try endpoint.respond(self)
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

  /// Whether the caller is the coach of the member in the path.
  var isByCoach: Bool {
    guard let session = caller?.session else { return false }
    return session.member != admitted
  }

  /// What the request asks for, or else what its reader speaks: whoever is signed in, or the member
  /// for whom a key acts.
  func language() throws -> Language {
    try language { key in try read { try $0.members.get(key) } }
  }

  private func language(finding reader: (MemberKey) throws -> Member) throws -> Language {
    try fitness.languages.accepted(by: request)
      ?? (caller?.session?.member ?? admitted).map(reader)?.language ?? .en
  }

  private func translating(_ scope: Scope, about member: Member) throws -> Scope {
    scope.read(in: try language { $0 == member.key ? member : try scope.members.get($0) })
  }

  // MARK: Input, from the path, the body or the query

  func json(_ name: String) -> JSON {
    [variables, body, query].lazy.map { $0[name] }.first { $0 != .null } ?? .null
  }

  func value<Value: Parsable>(_ name: String) throws -> Value? {
    let given: JSON = json(name)
    return given == .null ? nil : try locating(name) { try Value(parsing: given.plainText) }
  }

  func list<Value: Parsable>(_ name: String) throws -> [Value]? {
    guard json(name) != .null else { return nil }
    return try locating(name) { try json(name).elements.map { try Value(parsing: $0.plainText) } }
  }

  func required<Value: Parsable>(_ name: String) throws -> Value {
    guard let given: Value = try value(name) else { throw Failure.input("\(name) is missing") }
    return given
  }

  /// The body without its nulls, and without the fields that are named.
  func fields(except apart: [String] = []) -> JSON {
    .object(body.without(apart).fields.filter { $0.value != .null })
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
  func readMember<Value>(_ work: (Scope, SettledMember) throws -> Value) throws -> Value {
    try fitness.read(member, from: store) { try work(translating($0, about: $1), $1) }
  }

  func write<Value: JSONValue>(_ work: (Scope) throws -> Value) throws -> Repeatable<Value> {
    guard let key = idempotencyKey else { return .fresh(try writeIfStillAllowed(work)) }
    guard (1...Self.longestIdempotencyKey).contains(key.utf8.count) else {
      throw Failure.input("an Idempotency-Key has 1 to \(Self.longestIdempotencyKey) bytes")
    }
    // An idempotency key is scoped to the member, whoever sends it and whether the path says `me`
    // or their id.
    let owner: String = admitted.map { "member:\($0)" } ?? actor.rawValue
    let rest: JSON = variables.without(["id"])
    let content: JSON = rest.merging(.object(body.fields.sorted { $0.name < $1.name }))
    return try writeIfStillAllowed { scope in
      try scope.once(
        for: "\(owner) \(endpoint.path) \(key)", request: content.text.bytes, member: admitted
      ) {
        try work(scope)
      }
    }
  }

  /// Changes the member, after settling all that is due for them.
  func writeMember<Value: JSONValue>(_ work: (Scope, SettledMember) throws -> Value) throws
    -> Repeatable<Value>
  {
    try write { scope in
      let settled: SettledMember = try scope.settled(member)
      return try work(translating(scope, about: settled), settled)
    }
  }

  private func writeIfStillAllowed<Value>(_ work: (Scope) throws -> Value) throws -> Value {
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

extension Parameter {
  static let member: Parameter = .text("member", "Only this member, by id")
}

extension Exchange {
  /// A variable of the path. One that cannot be read names nothing, like any other unknown id.
  func named<Value: Parsable>(_ name: String, by find: (Value) throws -> Value = { $0 }) throws
    -> Value
  {
    do {
      return try find(required(name))
    } catch let failure as Failure {
      throw failure.because(.missing)
    }
  }

  /// The member whose id is in this field, if it is given.
  func memberKey(in name: String) throws -> MemberKey? {
    let id: MemberID? = try value(name)
    return try id.map { id in try read { try $0.members.key(of: id) } }
  }
}
