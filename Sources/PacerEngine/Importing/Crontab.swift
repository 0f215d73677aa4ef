import PacerSystem
import PacerTime

/// A crontab, as Debian's cron reads it.
package struct Crontab {
  private struct Line {
    let number: Int
    let schedule: String
    /// The command, after the user if there is one.
    let rest: String
    let variables: [String: String]
    /// The comment just above it.
    let remark: String
  }

  private let path: String
  private var lines: [Line] = []

  private static let mostLines: Int = 1000
  private static let usualVariables: [String: String] = [
    "PATH": "/usr/bin:/bin", "SHELL": "/bin/sh",
  ]
  /// Words that say how a program is run, and not which.
  private static let wrappers: Set<Substring> = .init(
    """
    bash cd chronic command env exec flock ionice nice node nohup perl php python python3 ruby \
    run-one sh sleep sudo test time timeout
    """.split(separator: " "))

  package init(_ text: String, path: String) throws {
    self.path = path
    var (variables, remark): ([String: String], String) = (Self.usualVariables, "")
    for (index, written) in text.split(separator: "\n", omittingEmptySubsequences: false)
      .enumerated()
    {
      let line: Substring = written.drop(while: \.isWhitespace)
      defer { remark = line.hasPrefix("#") ? line.drop { $0 == "#" }.trimmed : "" }
      guard !line.isEmpty, !line.hasPrefix("#") else { continue }
      if let (name, value) = Self.assignment(line) {
        variables[name] = value
        continue
      }
      let (schedule, rest): (Substring, Substring) = Self.cut(
        line, after: line.first == "@" ? 1 : 5)
      lines.append(
        Line(
          number: index + 1,
          schedule: schedule.split(whereSeparator: \.isWhitespace).joined(separator: " "),
          rest: String(rest), variables: variables, remark: remark))
      guard lines.count <= Self.mostLines, variables.count <= Self.mostLines else {
        throw Failure.input(
          "\(path) has more than \(Self.mostLines.grouped) jobs or variables",
          remedy: "Check that it is the right file, or split it.")
      }
    }
  }

  /// The word after each schedule, which is a user in `/etc/cron.d` and otherwise a program.
  package var sixthWords: [String] { lines.map { String(Self.cut($0.rest[...], after: 1).0) } }

  /// Whether each of those could be a user's name, and none is a program on this machine.
  package var startsWithStrangers: Bool {
    zip(lines, sixthWords).allSatisfy { line, word in
      let search = ProgramSearch(
        from: nil, path: line.variables["PATH"].map { $0 + ":/usr/local/bin" })
      return !word.contains { "/.".contains($0) } && word != line.rest.trimmed
        && search.fault(of: word) != nil
    }
  }

  package func jobs(namingUsers: Bool) -> [ForeignJob] {
    lines.map { line in
      var job = ForeignJob(at: "\(path):\(line.number)")
      let (user, rest): (Substring, Substring) = Self.cut(
        line.rest[...], after: namingUsers ? 1 : 0)
      (job.user, job.origin) = (user.nonEmpty, "\(line.schedule) \(line.rest.trimmed)")
      (job.command, job.input) = Self.commandAndInput(rest)
      job.stem = Self.program(in: job.command) ?? job.stem
      // The heading of an empty crontab, and a line that was commented out, describe nothing.
      let isProse: Bool = line.remark.first?.isLetter == true && !line.remark.hasPrefix("m h")
      job.description = isProse && Self.assignment(line.remark[...]) == nil ? line.remark : ""
      Self.fill(&job, from: line)
      job.noteLimits()
      if job.command.isEmpty {
        job.obstacle = "It is not a schedule and a command, nor NAME=value."
      }
      if ForeignJob.words(in: job.command).map(Files.name).contains(["pacer", "tick"]) {
        job.obstacle = "It drives Pacer itself. Remove it from cron once the daemon is running."
      }
      job.verify()
      return job
    }
  }

  private static func fill(_ job: inout ForeignJob, from line: Line) {
    job.variables = line.variables.filter { Assignments.isName($0.key) && $0.key != "LOGNAME" }
    for name in line.variables.keys.sorted() where !Assignments.isName(name) {
      job.notes.append("The variable \(name.quoted) is left out, since no shell can use its name.")
    }
    for name in ["MAILFROM", "RANDOM_DELAY", "CONTENT_TYPE"] where line.variables[name] != nil {
      job.notes.append("\(name) has no effect on Pacer.")
    }
    let zone: String? = line.variables["CRON_TZ"]?.nonEmpty
    if zone != nil {
      job.notes.append(
        "Its zone is CRON_TZ's. Debian's cron ignores that: set TimeZone=local then.")
    }
    if startsInBackground(job.command) {
      job.command = "trap wait EXIT; " + job.command
      job.notes.append(
        "It now waits for what its shell starts with &. Anything else ends with the run.")
    }
    job.keys = [
      ("Schedule", line.schedule), ("TimeZone", zone ?? "local"), ("Missed", "skip"),
      ("Overlap", "allow"), ("Concurrency", "64"), ("Timeout", "none"),
      ("Shell", line.variables["SHELL"]?.nonEmpty ?? CommandSetup.usualShell), ("UMask", "022"),
      ("WorkingDirectory", line.variables["HOME"]?.nonEmpty ?? "~"),
    ]
    let names: [Substring] = (line.variables["MAILTO"] ?? "root").split {
      $0 == "," || $0.isWhitespace
    }
    guard !names.isEmpty else { return }
    job.keys.append(("Notify", "output"))
    let addresses: [String] = names.filter { $0.contains("@") }.map(String.init)
    let hasLocal: Bool = addresses.count < names.count
    if hasLocal { job.notes.append("Its output is mailed to the admins, not to a local user.") }
    if !addresses.isEmpty {
      job.keys.append(
        ("NotifyTo", (addresses + (hasLocal ? ["admins"] : [])).joined(separator: " ")))
    }
  }

  /// Whether it has a bare `&`, and not just `&&` or one that redirects.
  private static func startsInBackground(_ command: String) -> Bool {
    var (rest, last, quote): (Substring, Character, Character?) = (command[...], " ", nil)
    while let character = rest.popFirst() {
      defer { last = character }
      if character == "\\" && quote != "'" {
        rest = rest.dropFirst()
      } else if character == quote || quote == nil && "\"'".contains(character) {
        quote = quote == nil ? character : nil
      } else if quote == nil, character == "#", last.isWhitespace {
        return false
      } else if quote == nil, character == "&", !"&<>|".contains(last) {
        if !"&>".contains(rest.first ?? " ") { return true }
      }
    }
    return false
  }

  private static func assignment(_ line: Substring) -> (name: String, value: String)? {
    guard let (name, value) = line.cut(at: "="), !name.trimmed.isEmpty,
      !name.trimmed.contains(where: \.isWhitespace)
    else { return nil }
    let text: String = value.trimmed
    let isQuoted: Bool = text.count > 1 && text.first == text.last && "\"'".contains(text.prefix(1))
    var kept: Substring = isQuoted ? text.dropFirst().dropLast() : text[...]
    // Whatever its manual says, Debian's cron drops these even within quotes.
    while kept.last?.isWhitespace == true { kept.removeLast() }
    return (name.trimmed, String(kept))
  }

  private static func cut(_ line: Substring, after count: Int) -> (Substring, Substring) {
    var rest: Substring = line
    for _ in 0..<count { rest = rest.drop(while: \.isWhitespace).drop { !$0.isWhitespace } }
    return (line[..<rest.startIndex], rest.drop(while: \.isWhitespace))
  }

  /// The first bare `%` ends the command. The rest is its input, with a line for each further one.
  private static func commandAndInput(_ text: Substring) -> (String, String) {
    var (command, input, rest): (String, String, Substring) = ("", "", text)
    while let character = rest.popFirst(), character != "%" {
      guard character == "\\", let next = rest.popFirst() else {
        command.append(character)
        continue
      }
      command += "%\\".contains(next) ? "\(next)" : "\\\(next)"
    }
    while let character = rest.popFirst() {
      let isEscape: Bool = character == "\\" && rest.first == "%"
      input.append(isEscape ? rest.removeFirst() : character == "%" ? "\n" : character)
    }
    return (command.trimmed, input.isEmpty || input.hasSuffix("\n") ? input : input + "\n")
  }

  private static func program(in command: String) -> String? {
    let words: [String] = ForeignJob.words(in: command)
    return zip([""] + words, words).first { before, word in
      let name: String = Files.name(of: word)
      return name.first?.isLetter == true && !word.contains { "=<>$".contains($0) }
        && !wrappers.contains(name[...]) && !["cd", "-d", "-e"].contains(before)
        && !name.hasSuffix(".lock")
    }.map { String(Files.name(of: $1).prefix { $0 != "." }) }
  }
}
