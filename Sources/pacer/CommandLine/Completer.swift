import PacerEngine
import PacerHTTP
import PacerSystem

/// What may come next on a half-typed command line. Unlike `Invocation`, it puts up with mistakes.
struct Completer {
  private var path: [String] = []
  private var arguments: Arguments = .init()
  private var awaitingValue: Option?

  /// Bash makes three words of `--db=PATH`.
  init(after words: some Sequence<String>) {
    for word in words where word != "=" { read(word) }
  }

  func choices(for start: String) throws -> [String] {
    let all: [String]
    if let awaitingValue {
      all = try values(of: awaitingValue.name)
    } else if start.hasPrefix("-") {
      all = options.map(\.flag)
    } else {
      all = try subcommands + values(of: nextOperand ?? "")
    }
    return all.filter { $0.hasPrefix(start) }
  }

  private var manual: Manual? { Program.commands.map(\.manual).first { $0.words == path } }
  private var options: [Option] { (manual?.options ?? []) + Option.global }

  private var subcommands: [String] {
    arguments.operands.isEmpty ? Invocation.words(after: path, in: Program.commands) : []
  }

  private var nextOperand: String? {
    manual?.operands.dropFirst(arguments.operands.count).first
      ?? manual?.operands.last { $0.contains("...") }
  }

  private mutating func read(_ word: String) {
    if let option = awaitingValue {
      arguments.values[option.name] = [word]
      awaitingValue = nil
    } else if word.hasPrefix("-") {
      let attached: (before: String, after: String)? = word.cut(at: "=")
      awaitingValue = options.first { $0.flag == attached?.before ?? word && $0.value != nil }
      if let attached, awaitingValue != nil { read(attached.after) }
    } else if subcommands.contains(word) {
      path.append(word)
    } else if word != "help" || !path.isEmpty {
      arguments.operands.append(word)
    }
  }

  private func values(of placeholder: String) throws -> [String] {
    switch placeholder.folded {
    case "shell": Shell.allCases.map(\.rawValue)
    case "job":
      try Product(Configuration(arguments), key: .random(), isSandbox: true).catalog.jobs
        .map(\.name.rawValue)
    default: []
    }
  }
}
