import PacerFitness
import PacerHTTP
import PacerSystem

/// What the words on the command line ask for.
enum Invocation {
  case version
  /// All commands, or those of one group.
  case overview(group: String?)
  case help(any Command)
  case run(any Command, Arguments)

  init(_ words: [String], commands: [any Command]) throws {
    var reader = Reader(words: words[...])
    var path: [String] = []
    var wantsHelp: Bool = false
    // Only global options can come before the command's name, or between its words.
    while let word = try reader.nextOperand(accepting: Self.options(at: path, in: commands)) {
      let next: [String] = Self.words(after: path, in: commands)
      if path.isEmpty && word == "help" {
        wantsHelp = true
      } else if next.contains(word) && reader.arguments.operands.isEmpty {
        path.append(word)
      } else if Self.command(at: path, in: commands)?.manual.operands.isEmpty ?? true, !next.isEmpty
      {
        throw Self.unknown(word, after: path, in: commands)
      } else {
        reader.arguments.operands.append(word)
      }
    }
    wantsHelp = wantsHelp || reader.arguments.has(.help)
    if reader.arguments.has(.version) {
      self = .version
    } else if let command = Self.command(at: path, in: commands) {
      if !wantsHelp { try Self.check(reader.arguments.operands, against: command.manual) }
      self = wantsHelp ? .help(command) : .run(command, reader.arguments)
    } else if wantsHelp {
      self = .overview(group: path.first)
    } else {
      throw Failure.input("a command is missing.\n\n" + Help.overview(of: path.first))
    }
  }

  private static func command(at path: [String], in commands: [any Command]) -> (any Command)? {
    commands.first { $0.manual.words == path }
  }

  private static func options(at path: [String], in commands: [any Command]) -> [Option] {
    (command(at: path, in: commands)?.manual.options ?? []) + Option.global
  }

  static func words(after path: [String], in commands: [any Command]) -> [String] {
    let following: [String] = commands.map(\.manual.words)
      .filter { $0.count > path.count && $0.starts(with: path) }.map { $0[path.count] }
    return following.reduce(into: []) { if !$0.contains($1) { $0.append($1) } }
  }

  private static func unknown(_ word: String, after path: [String], in commands: [any Command])
    -> Failure
  {
    let known: [String] = words(after: path, in: commands)
    if path.isEmpty, nearestName(to: word, among: known) == nil,
      let nested = commands.first(where: { $0.manual.words.last == word })
    {
      return .input(
        "unknown command \(word.quoted)", remedy: "Did you mean '\(nested.manual.name)'?")
    }
    return .unknown((path + ["command"]).joined(separator: " "), word, among: known)
  }

  private static func check(_ operands: [String], against manual: Manual) throws {
    let remedy: String = "Usage: pacer \(manual.synopsis). For example: \(manual.examples[0])"
    let required: [String] = manual.operands.filter { !$0.hasPrefix("[") }
    if operands.count < required.count {
      throw Failure.input("\(required[operands.count]) is missing", remedy: remedy)
    }
    if operands.count > manual.operands.count, manual.operands.last?.contains("...") != true {
      throw Failure.input("unexpected \(operands[manual.operands.count].quoted)", remedy: remedy)
    }
  }
}

private struct Reader {
  var words: ArraySlice<String>
  var arguments: Arguments = .init()
  var areOptionsOver: Bool = false

  /// Takes in options until a word comes that is not one.
  mutating func nextOperand(accepting options: [Option]) throws -> String? {
    while let word = words.popFirst() {
      if areOptionsOver || !word.hasPrefix("-") || word == "-" { return word }
      if word == "--" { areOptionsOver = true } else { try read(word, accepting: options) }
    }
    return nil
  }

  private mutating func read(_ word: String, accepting options: [Option]) throws {
    let attached: (before: String, after: String)? = word.cut(at: "=")
    let flag: String = word == "-h" ? "--help" : attached?.before ?? word
    guard let option = options.first(where: { $0.flag == flag }) else {
      throw Failure.unknown("option", flag, among: options.map(\.flag))
    }
    var value: String = attached?.after ?? ""
    if option.value == nil {
      guard attached == nil else { throw Failure.input("\(flag) takes no value") }
    } else {
      if attached == nil, words.first?.hasPrefix("--") == false { value = words.removeFirst() }
      guard !value.isEmpty else {
        throw Failure.input("\(flag) needs a value", remedy: "Write \(option.synopsis).")
      }
    }
    let earlier: [String] = arguments.values[option.name] ?? []
    guard !earlier.contains(value) else { return }
    arguments.values[option.name] = earlier + [value]
    guard earlier.isEmpty || option.mayRepeat else {
      throw Failure.input("\(flag) is given twice", remedy: "Keep one of them.")
    }
  }
}
