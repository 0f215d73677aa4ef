import PacerSystem
import PacerTime

/// How a job's command is started, and what it may use.
struct CommandSetup: Sendable {
  /// The program and its options, before `-c`.
  let shell: [String]
  let umask: Int
  let niceness: Int
  let mostMemory: ByteSize?
  /// For a run that has no payload.
  let input: String
  /// How long a command has between SIGTERM and SIGKILL.
  let killAfter: Span
  /// The exit statuses that count as success.
  let successes: Set<Int>
  private let givenFolder: String?
  private let variables: [String: String]
  private let files: [EnvironmentFile]

  static let usualShell: String = "/bin/sh"
  static let escapes: [Character: Character] = ["n": "\n", "t": "\t", "s": " ", "\\": "\\"]
  /// Only these are passed on, so that no secret of Pacer's reaches a child.
  private static let inherited: [String] = [
    "PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TZ", "TZDIR", "TMPDIR",
  ]

  init(_ job: SettingsSection) throws {
    let words: [Substring] = try job.value("Shell", default: "").split(
      whereSeparator: \.isWhitespace)
    shell = words.isEmpty ? [Self.usualShell] : words.map(String.init)
    umask = try job.value("UMask", default: Mask(bits: 0o007)).bits
    niceness = try job.value("Nice", default: 0, in: 0...19)
    mostMemory = try job.optional("MemoryMax") {
      try $0.within(.mebibytes(1)...(.mebibytes(1 << 24)))
    }
    input = try job.verbatim("Input").map(Self.lines) ?? ""
    killAfter = try job.value("KillAfter", default: .seconds(10), in: .zero...(.minutes(10)))
    successes = try Set((job.list("SuccessExitStatus") as [ExitStatus]).map(\.number) + [0])
    givenFolder = try job.optional("WorkingDirectory")
    var variables: [String: String] = [:]
    for name in try Self.inherited + job.list("PassEnvironment") {
      variables[name] = Environment[name]
    }
    for assignments in try job.all("Environment") as [Assignments] {
      variables.merge(assignments.values) { _, later in later }
    }
    self.variables = variables
    files = try job.all("EnvironmentFile")
  }

  /// `~` is the command's home.
  var folder: String? {
    guard let givenFolder, givenFolder == "~" || givenFolder.hasPrefix("~/") else {
      return givenFolder
    }
    return (variables["HOME"] ?? "/") + givenFolder.dropFirst()
  }

  /// The files are read for each attempt, so a change to one needs no reload.
  func environment() throws -> [String: String] {
    try files.reduce(variables) { try $0.merging($1.read()) { _, later in later } }
  }

  /// Without its escapes, and with a line end.
  private static func lines(_ text: String) -> String {
    var (plain, rest): (String, Substring) = ("", text[...])
    while let character = rest.popFirst() {
      let escaped: Character? = character == "\\" ? rest.first.flatMap { escapes[$0] } : nil
      plain.append(escaped ?? character)
      if escaped != nil { rest.removeFirst() }
    }
    return plain.utf8.last == UInt8(ascii: "\n") ? plain : plain + "\n"
  }
}

private struct Mask: Parsable {
  let bits: Int

  init(bits: Int) { self.bits = bits }

  init(parsing text: String) throws {
    guard let bits = Int(text, radix: 8), (0...0o777).contains(bits) else {
      throw Failure.input("\(text.quoted) is not a umask", remedy: "Write it in octal, like 022.")
    }
    self.bits = bits
  }
}

private struct ExitStatus: Parsable {
  let number: Int

  init(parsing text: String) throws { number = try Int(parsing: text).within(0...255) }
}
