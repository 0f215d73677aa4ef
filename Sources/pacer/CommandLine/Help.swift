import PacerFitness
import PacerSystem

enum Help {
  static let tagline: String = "runs a fitness app's timed work against a shared SQLite store"

  static func overview(of group: String?) -> String {
    let lists: [String] = Program.sections.compactMap { title, commands in
      list(title, of: commands.filter { group == nil || $0.manual.words.first == group })
    }
    return paragraphs(
      ["pacer \(tagline).", "Usage: pacer COMMAND [OPTIONS]"] + lists + [
        list("Options for every command", of: Option.global),
        "'pacer COMMAND --help' has examples. New here? Try 'pacer demo'.",
      ])
  }

  static func page(for command: any Command) -> String {
    let manual: Manual = command.manual
    let relatives: [any Command] = Program.commands.filter {
      $0.manual.name.hasPrefix(manual.name + " ")
    }
    return paragraphs([
      manual.summary + ".",
      "Usage: pacer \(manual.synopsis) [OPTIONS]",
      manual.details.nonEmpty,
      list("Options", of: manual.options),
      list("See also", of: relatives),
      list("Options for every command", of: Option.global),
      "Examples:\n" + manual.examples.map { "  \($0)" }.joined(separator: "\n"),
    ])
  }

  private static func list(_ title: String, of commands: [any Command]) -> String? {
    list(title, rows: commands.map { ($0.manual.name, $0.manual.summary) })
  }

  private static func list(_ title: String, of options: [Option]) -> String? {
    list(title, rows: options.map { ($0.synopsis, $0.help) })
  }

  private static func list(_ title: String, rows: [(term: String, meaning: String)]) -> String? {
    let width: Int = max(18, rows.map(\.term.count).max() ?? 0)
    let lines: [String] = rows.map { "  \($0.term.filled(to: width))  \($0.meaning)" }
    return lines.isEmpty ? nil : (["\(title):"] + lines).joined(separator: "\n")
  }

  private static func paragraphs(_ parts: [String?]) -> String {
    parts.compactMap { $0 }.joined(separator: "\n\n")
  }
}
