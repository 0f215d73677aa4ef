import PacerSystem
import PacerTime

/// A job of cron's or systemd's, on its way to being a job file.
package struct ForeignJob {
  /// `path:line`, or the path of a timer.
  package let place: String
  /// Whom it ran as, if the file says.
  package var user: String?
  /// A start for its name.
  package var stem: String = "job"
  /// What will differ, each in a sentence.
  package var notes: [String] = []
  /// Why it cannot be carried over, if it cannot.
  package var obstacle: String?
  var description: String = ""
  var command: String = ""
  var input: String = ""
  var variables: [String: String] = [:]
  /// Its other keys, in the order of the file.
  var keys: [(key: String, value: String)] = []

  /// The timer's name, or the line as it was written.
  var origin: String = ""

  init(at place: String) { self.place = place }

  package var recipients: [String] {
    keys.filter { $0.key == "NotifyTo" }.flatMap { $0.value.split(separator: " ").map(String.init) }
  }

  /// How the job file starts that any import has written for this line or timer.
  package var markOfOrigin: String { "# Import mark \(Self.digest(origin))-" }
  /// The same for one that has carried over just what this would, however it was edited since.
  package var mark: String {
    markOfOrigin + Self.digest(settings.filter { !$0.hasPrefix("Description=") }.joined())
  }

  package var commandLine: String { "Command=\(command)" }

  /// The job file.
  package var text: String {
    let remarks: [String] =
      ["\(mark), which keeps it from being added twice."] + notes.map { "# \($0.printable)" }
    return (remarks + ["[Job]"] + settings).joined(separator: "\n") + "\n"
  }

  private static func digest(_ text: String) -> String {
    Array(Digest.sha256(text.bytes)[..<5]).hex
  }

  private var settings: [String] {
    let environment: [(key: String, value: String)] = variables.sorted { $0.key < $1.key }.map {
      // A # between spaces would start a comment.
      ("Environment", "\($0)=\($1.asShellWord.replacing("#", with: "''#''"))")
    }
    // A final backslash would continue the line.
    let title: String = description.printable.replacing("\\", with: "/").clipped(to: 200)
    return
      ([("Description", title), ("Command", command), ("Input", escapedInput)] + keys + environment)
      .filter { !$1.isEmpty }.map { "\($0)=\($1)" }
  }

  /// Reads the file back, so that no job is carried over with another meaning.
  mutating func verify() {
    guard obstacle == nil else { return }
    if let name = variables.filter({ $1.contains("\n") }).keys.min() {
      obstacle = "Its variable \(name.printable) has a line end. Put it in an EnvironmentFile=."
      return
    }
    do {
      let entries: [INIEntry] = try INIFile(text: text, path: "the job").entries
      let job: SettingsSection = Settings(entries).section("Job")
      let read: [Assignments] = try job.all("Environment")
      let isSame: Bool =
        try job.verbatim("Command") == command && CommandSetup(job).input == input
        && read.reduce(into: [:]) { $0.merge($1.values) { _, later in later } } == variables
        && keys.allSatisfy { pair in entries.contains { ($0.key, $0.value) == pair } }
      _ = (try RunPolicy(job, usualTimeout: nil), try job.all("Schedule") as [Schedule])
      _ = try job.optional("TimeZone") as ZoneChoice?
      if !isSame { obstacle = "A job file cannot hold its command or variables. Use a script." }
    } catch {
      obstacle = Self.sentence(error)
    }
  }

  /// Without the place, which the report gives.
  static func sentence(_ error: any Error) -> String {
    let text: String = "\(error)"
    let rest: Substring =
      text.hasPrefix("the job:")
      ? text.drop { $0 != " " }.dropFirst().drop { $0 != " " } : text[...]
    return rest.trimmed.prefix(1).uppercased() + rest.trimmed.dropFirst()
  }

  /// Notes what the service's sandbox is likely to stop.
  mutating func noteLimits() {
    let words: Set<String> = Set(Self.words(in: command).map(Files.name(of:)))
    for program in ["sudo", "su", "runuser", "systemctl"] where words.contains(program) {
      notes.append("It uses \(program), but under systemd a job cannot gain privileges.")
    }
    if !words.isDisjoint(with: ["mail", "mailx", "sendmail"]) {
      notes.append("It sends mail by a program, and most need privileges. Use Notify=output.")
    }
    let texts: [String] = [command] + variables.values + keys.map(\.value)
    if texts.contains(where: { $0.contains("/home/") || $0.contains("/root/") }) {
      notes.append("It names a home folder, which the unit hides until you set ProtectHome=.")
    }
  }

  static func words(in command: String) -> [String] {
    command.split { $0.isWhitespace || ";&|(){}'\"".contains($0) }.map(String.init)
  }

  private var escapedInput: String {
    let isPlainEnd: Bool = input.count > 1 && !input.hasSuffix("\n\n")
    let text: [Character] = Array(isPlainEnd ? input.dropLast() : input[...])
    return text.enumerated().map { index, character in
      let isInside: Bool = character == " " && index > 0 && index < text.count - 1
      let letter: Character? = CommandSetup.escapes.first { $0.value == character }?.key
      return letter.flatMap { isInside ? nil : "\\\($0)" } ?? String(character)
    }.joined()
  }
}

extension StringProtocol {
  /// Quoted only if the shell would otherwise change it.
  var asShellWord: String {
    let isPlain: Bool = utf8.allSatisfy {
      $0.isLowercaseOrDigit || $0.isCapital || "/._-+:,@%".utf8.contains($0)
    }
    if isPlain && !isEmpty { return String(self) }
    let parts: [String] = unicodeScalars.split(separator: "'", omittingEmptySubsequences: false)
      .map { String(String.UnicodeScalarView($0)) }
    return "'" + parts.joined(separator: #"'"'"'"#) + "'"
  }
}
