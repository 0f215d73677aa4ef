import PacerSystem

/// The way systemd reads a command line or a list of variables, put in the shell's terms.
enum UnitCommand {
  private static let escapes: [Character: Character] = [
    "n": "\n", "t": "\t", "s": " ", "\\": "\\", "\"": "\"", "'": "'", ";": ";",
  ]

  /// The value of `ExecStart=`, as a line for `/bin/sh` that has file names turned off.
  static func shellLine(of text: String) throws -> String {
    let prefixes: Substring = text.prefix { "-@:+!".contains($0) }
    guard prefixes.allSatisfy("-:".contains) else {
      throw Failure.input("its command starts with \(prefixes), which only systemd can honour.")
    }
    let all: [(word: String, isBare: Bool)] = try marked(String(text.dropFirst(prefixes.count)))
    guard let program = all.first?.word, !all.contains(where: { $0 == (";", true) }) else {
      throw Failure.input("it needs one command on each ExecStart= line.")
    }
    let words: [String] = all.map {
      prefixes.contains(":") ? $0.word.asShellWord : expanding($0.word)
    }
    // The shell would take a bare name, such as echo, for its own.
    let line: String = ((program.contains("/") ? [] : ["env"]) + words).joined(separator: " ")
    return prefixes.contains("-") ? "{ \(line) || true; }" : line
  }

  /// A job file holds no line end, so the shell makes one.
  static func command(running line: String) -> String {
    let setup: [String?] = [
      line.contains(" $") ? "set -f" : nil,
      line.contains("\n") ? #"nl=$(printf '\n.'); nl=${nl%.}"# : nil,
    ]
    return (setup.compactMap { $0 } + [line.replacing("\n", with: #"'"$nl"'"#)])
      .joined(separator: "; ")
  }

  static func words(in text: String) throws -> [String] { try marked(text).map(\.word) }

  /// A word is bare if it was written without quotes or escapes.
  private static func marked(_ text: String) throws -> [(word: String, isBare: Bool)] {
    var words: [(word: String, isBare: Bool)] = []
    var rest: Substring = text.drop(while: \.isWhitespace)
    while !rest.isEmpty {
      var (word, isBare, quote): (String, Bool, Character?) = ("", true, nil)
      while let character = rest.popFirst(), quote != nil || !character.isWhitespace {
        if character == "\\" {
          word += try takeEscape(from: &rest)
        } else if character == quote || quote == nil && "\"'".contains(character) {
          quote = quote == nil ? character : nil
        } else {
          word.append(character)
          continue
        }
        isBare = false
      }
      guard quote == nil else { throw Failure.input("it has a quote that is not closed.") }
      words.append((word, isBare))
      rest = rest.drop(while: \.isWhitespace)
    }
    return words
  }

  private static func takeEscape(from rest: inout Substring) throws -> String {
    if rest.first == "x", let byte = UInt8(rest.dropFirst().prefix(2), radix: 16),
      (0x20..<0x7F).contains(byte)
    {
      rest = rest.dropFirst(3)
      return String(utf8: [byte])
    }
    guard let next = rest.first, !"abfrvxuU01234567".contains(next) else {
      throw Failure.input(
        "a job file cannot hold its escape \\\(rest.prefix(3).printable)", remedy: "Use a script.")
    }
    rest.removeFirst()
    return escapes[next].map(String.init) ?? "\\\(next)"
  }

  /// `$A` alone becomes several words, `${A}` anywhere stays within its word, and `$$` is a `$`.
  private static func expanding(_ word: String) -> String {
    if word.hasPrefix("$"), isVariable(word.dropFirst()) { return word }
    var (parts, plain, rest): ([String], String, Substring) = ([], "", word[...])
    while let character = rest.popFirst() {
      let name: Substring = rest.dropFirst().prefix(256).prefix { $0 != "}" }
      if character == "$", rest.hasPrefix("{\(name)}"), isVariable(name) {
        parts += [plain.nonEmpty?.asShellWord ?? "", "\"${\(name)}\""]
        (plain, rest) = ("", rest.dropFirst(name.count + 2))
        continue
      }
      if character == "$" && rest.first == "$" { rest.removeFirst() }
      plain.append(character)
    }
    return parts.joined() + (parts.isEmpty || !plain.isEmpty ? plain.asShellWord : "")
  }

  private static func isVariable(_ name: Substring) -> Bool {
    Assignments.isName(String(name)) && name.first?.isNumber == false
  }
}
