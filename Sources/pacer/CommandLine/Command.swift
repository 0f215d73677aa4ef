import PacerSystem

/// One thing that `pacer` can be asked to do.
protocol Command: Sendable {
  var manual: Manual { get }
  func run(_ call: Call) throws
}

/// What a command accepts. Parsing, help and completion are all derived from it.
struct Manual: Sendable {
  /// One word, or a group and a word: `members import`.
  let name: String
  /// `FILE` is required, `[FILE]` optional, and `[ID...]` takes the rest.
  var operands: [String] = []
  let summary: String
  var details: String = ""
  var options: [Option] = []
  let examples: [String]

  var words: [String] { name.split(separator: " ").map(String.init) }
  var synopsis: String { ([name] + operands).joined(separator: " ") }
}

struct Option: Sendable {
  let name: String
  /// What help calls its value. A switch has none.
  let value: String?
  let help: String
  let mayRepeat: Bool

  init(_ name: String, _ value: String? = nil, help: String, mayRepeat: Bool = false) {
    self.mayRepeat = mayRepeat
    self.name = name
    self.value = value
    self.help = help
  }

  var flag: String { "--\(name)" }
  var synopsis: String { [flag, value].compactMap { $0 }.joined(separator: " ") }
}

extension Option {
  static let database: Option = .init("db", "PATH", help: "The store (PACER_DB; default pacer.db)")
  static let config: Option = .init("config", "FILE", help: "The settings file (PACER_CONFIG)")
  static let jobs: Option = .init("jobs", "DIR", help: "Your own job and text files (PACER_JOBS)")
  static let json: Option = .init("json", help: "Print results as JSON")
  static let now: Option = .init("now", "TIME", help: "Move a sandbox's clock forward to TIME")
  static let help: Option = .init("help", help: "Explain a command, with examples")
  static let version: Option = .init("version", help: "Print the version")

  /// Accepted before or after any command.
  static let global: [Option] = [database, config, jobs, json, now, help, version]

  /// Those that say which files to use.
  static let ofPlaces: [Option] = [database, config, jobs]

  /// A command that has this option goes through a running daemon without it.
  static let here: Option = .init("here", help: "In this process, and not through the daemon")
  static let asRoot: Option = .init("as-root", help: "Under root, do not become the store's user")
  static let member: Option = .init("member", "ID", help: "Only this member (id, email or phone)")
  static let payload: Option = .init("payload", "JSON", help: "Data for the job; - reads stdin")
  static let locale: Option = .init("locale", "LANG", help: "Such as en, ar or tr")
  static let yes: Option = .init("yes", help: "Do not ask first")
  static let limit: Option = .init("limit", "N", help: "At most this many")
}
