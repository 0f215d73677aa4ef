import PacerSystem

/// pacer(1) in roff, from the same manuals as `--help`.
enum ManPage {
  static var text: String {
    let parts: [[String]] = [
      [".TH PACER 1 \"\" \"Pacer \(Program.version)\" \"User Commands\"", ".nh", ".ad l"],
      [".SH NAME", "pacer \\- \(escaped(Help.tagline))"],
      [".SH SYNOPSIS", ".B pacer", ".I COMMAND", ".RI [ OPTIONS ]"],
      [".SH DESCRIPTION", escaped(description)],
      [".SH OPTIONS"] + list(Option.global),
      [".SH COMMANDS"] + Program.commands.flatMap { entry(for: $0.manual) },
      [".SH ENVIRONMENT"] + list(variables),
      [".SH FILES"] + list(files),
      [".SH EXIT STATUS"] + list(statuses),
      [".SH SEE ALSO", "The full manual is in share/doc/pacer, under /usr or /usr/local."],
    ]
    return parts.joined().joined(separator: "\n")
  }

  private typealias Definition = (term: String, meaning: String)

  private static let description: String = """
    Pacer settles deadlines, runs scheduled jobs and sends messages, as a daemon or from cron.
    Results go to standard output and logs to standard error. Times are in UTC.
    """

  private static let variables: [Definition] = [
    ("PACER_DB, PACER_CONFIG, PACER_JOBS", "Stand in for --db, --config and --jobs"),
    ("PACER_SECTION_KEY", "Replaces a setting, as in PACER_EMAIL_URL"),
  ]

  private static let files: [Definition] = [
    ("/etc/pacer/pacer.conf", "The settings, unless the working folder has a pacer.conf"),
    ("/etc/pacer/jobs", "Your own job files, as installed"),
    ("/var/lib/pacer/pacer.db", "The store, as installed"),
  ]

  private static let statuses: [Definition] = [
    ("0", "Success"), ("1", "The work failed"), ("2", "Bad usage or input"),
  ]

  private static func entry(for manual: Manual) -> [String] {
    let prose: [String] = [manual.summary + ".", manual.details].filter { !$0.isEmpty }
    let examples: [String] =
      [".PP", ".RS 4", ".EX"] + manual.examples.map(escaped) + [".EE", ".RE"]
    return [".SS \(escaped("pacer " + manual.synopsis))"] + prose.map(escaped)
      + list(manual.options) + examples
  }

  private static func list(_ options: [Option]) -> [String] {
    list(options.map { (term: $0.synopsis, meaning: $0.help) })
  }

  private static func list(_ definitions: [Definition]) -> [String] {
    definitions.flatMap { [".TP", "\\fB\(escaped($0.term))\\fR", escaped($0.meaning)] }
  }

  /// Keeps quotes and dashes as they are typed, so that examples can be pasted.
  private static func escaped(_ text: String) -> String {
    text.split(separator: "\n").map { line in
      (line.hasPrefix(".") ? "\\&" : "") + line.unicodeScalars.map(glyph).joined()
    }.joined(separator: "\n")
  }

  private static func glyph(_ scalar: Unicode.Scalar) -> String {
    let names: [Unicode.Scalar: String] = [
      "\\": "\\e", "-": "\\-", "'": "\\(aq", "\"": "\\(dq", "`": "\\(ga", "~": "\\(ti",
      "^": "\\(ha",
    ]
    guard !scalar.isASCII else { return names[scalar] ?? String(scalar) }
    let code = String(scalar.value, radix: 16, uppercase: true)
    return "\\[u\(String(repeating: "0", count: max(0, 4 - code.count)))\(code)]"
  }
}
