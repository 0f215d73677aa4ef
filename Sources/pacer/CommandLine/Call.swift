import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// One use of a command: its arguments, and the way to the store and to standard output.
struct Call {
  let arguments: Arguments

  init(_ arguments: Arguments) { self.arguments = arguments }

  var operands: [String] { arguments.operands }
  var wantsJSON: Bool { arguments.has(.json) }

  /// Whom the audit log names.
  var actor: Actor { Actor(rawValue: "user:\(Self.person)") }

  static var person: String { Environment["SUDO_USER"] ?? Environment.userName }

  /// Checks the settings and options first, so that a mistake in any of them changes nothing.
  func open() throws -> Runtime { try open(under: Configuration(arguments)) }

  /// For `serve` and `tick`, which also upgrade the store.
  func openForAllWork() throws -> Runtime {
    try open(under: Configuration(arguments).forAllWork(), migrating: true)
  }

  func open(under configuration: Configuration, migrating: Bool = false) throws -> Runtime {
    let location: StoreLocation = configuration.location
    let store: Store = try openStore {
      try location.open(
        ifOlder: migrating ? .upgrade : .refuse,
        beforeUpgrade: location.refuseUpgradeUnderOlderPacer)
    }
    if migrating { try configuration.keyFile(of: store).establish() }
    let runtime = try Runtime(configuration, store: store)
    runtime.logFaults()
    return runtime
  }

  /// For what an admin needs when things are broken: it works whatever is wrong in any file.
  func openDespiteMistakes(ifOlder policy: StoreLocation.OlderFormat = .refuse) throws -> Runtime {
    let configuration: Configuration = try Problems.salvage(arguments)
    // The line that names the store may be one of the mistakes.
    guard configuration.problems.isEmpty || Files.exists(configuration.location.path) else {
      throw configuration.problems.summary
    }
    return try Runtime(
      configuration, store: openStore { try configuration.location.open(ifOlder: policy) })
  }

  /// Also moves its clock, if `--now` is given.
  func openStore(with opener: () throws -> Store) throws -> Store {
    let now: Instant? = try arguments.value(.now)
    let store: Store = try opener()
    if let now { try store.moveClock(to: now) }
    return store
  }

  /// The member named by `--member`, if any.
  func member(in runtime: Runtime) throws -> MemberKey? {
    try arguments.value(.member).map(runtime.member)
  }

  func payload() throws -> Payload? {
    guard try arguments.value(.payload) == "-" else { return try arguments.value(.payload) }
    return try locating(Option.payload.flag) {
      try Payload(parsing: Files.readText("/dev/stdin", limit: Payload.maximumBytes))
    }
  }

  /// The operands after the first `count`, each written `NAME=VALUE`, as an object.
  func assignments(after count: Int) throws -> JSON {
    try operands.dropFirst(count).reduce(into: [:]) { object, word in
      guard let (name, value) = word.cut(at: "=") else {
        throw Failure.input("\(word.quoted) has no value", remedy: "Write NAME=VALUE.")
      }
      object[name] = .string(value)
    }
  }

  func limit(default usual: Int) throws -> Int {
    try arguments.value(.limit, in: 1...Int(Int32.max)) ?? usual
  }

  func language(in runtime: Runtime) throws -> Language? {
    let typed: Language? = try arguments.value(.locale)
    return try locating(Option.locale.flag) { try typed.map(runtime.fitness.languages.named) }
  }

  /// Asks, unless `--yes` was given.
  func confirm(_ warning: String, otherwise outcome: String) throws {
    guard !arguments.has(.yes) else { return }
    Output.note("\(warning) Type yes to go on.")
    guard ["yes", "y"].contains(readLine()?.trimmed.lowercased()) else {
      throw Failure.input(outcome, remedy: "Answer yes, or give --yes.")
    }
  }

  /// Prints `result` as JSON if that was asked for, and otherwise the text for people.
  func show(_ result: any JSONValue, orText text: @autoclosure () throws -> String) throws {
    try Output.line(wantsJSON ? result.json.text : text())
  }

  func show<Row: JSONValue>(_ rows: [Row], as table: Table<Row>) throws {
    try show(rows, orText: table.render(rows))
  }

  func show(details: some JSONValue) throws { try show(details, orText: Outline.render(details)) }
}
