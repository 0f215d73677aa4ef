import PacerDelivery
import PacerFitness
import PacerMembers
import PacerSystem

struct ImportCommand: Command {
  private static let dryRun: Option = .init(
    "dry-run", help: "Show the columns and count; change nothing")
  private static let invite: Option = .init("invite", help: "Send new members a welcome message")
  private static let dateOrder: Option = .init(
    "date-order", "ORDER", help: "How to read 01/02/2026: dmy or mdy")
  private static let column: Option = .init(
    "column", "FIELD=HEADER", help: "Which column holds a field; may be repeated", mayRepeat: true)
  private static let ignore: Option = .init(
    "ignore", "HEADER", help: "Pass over a column; may be repeated", mayRepeat: true)
  private static let country: Option = .init(
    "country", "CODE", help: "Of local phone numbers: SA (default by zone)")
  private static let encoding: Option = .init(
    "encoding", "NAME", help: "A code page, such as windows-1256")

  let manual: Manual = .init(
    name: "members import", operands: ["FILE"],
    summary: "Add and update members from a CSV file",
    details: """
      The whole file is checked before anything changes. A row updates the member with its id or,
      without one, its email or phone. Empty cells leave a field as it is. '-' is standard input.

      Columns, in any order:
        id, email, phone, name, timezone, locale, role, coach, password_hash
        tier, quota_anchor, anchor_day, joined, renews
        gender, goal, location, age, weight, height, experience, days, injuries, activity
      """,
    options: [dryRun, invite, column, ignore, country, encoding, dateOrder],
    examples: [
      "pacer members import members.csv --dry-run", "pacer members import members.csv --invite",
      "pacer members import export.csv --column email=Login --ignore Tier --country SA",
      "zcat members.csv.gz | pacer members import -",
    ])

  func run(_ call: Call) throws {
    let dateOrder: DateOrder? = try call.arguments.value(Self.dateOrder)
    let choices = ColumnChoices(
      named: try call.arguments.all(Self.column), ignored: try call.arguments.all(Self.ignore))
    let country: Country? = try call.arguments.value(Self.country)
    let encoding: String? = try call.arguments.value(Self.encoding)
    let isUnicode: Bool = encoding?.folded.hasPrefix("utf") ?? true
    let codePage: CodePage? = isUnicode ? nil : try call.arguments.value(Self.encoding)
    let runtime: Runtime = try call.open()
    var job = MemberImport(app: runtime.fitness, store: runtime.store)
    (job.dateOrder, job.choices, job.country, job.codePage) = (
      dateOrder, choices, country, codePage
    )
    job.isDryRun = call.arguments.has(Self.dryRun)
    job.invites = call.arguments.has(Self.invite)
    job.onWarning = { Output.note("pacer: warning: \($0)") }
    job.onProgress = { Output.progress(Self.describe($0)) }
    let summary: MemberImport.Summary
    do {
      defer { Output.progress("") }
      summary = try job.run(path: call.operands[0])
    }
    let counts: String =
      "\(summary.created.grouped) created, \(summary.updated.grouped) updated, "
      + "\(summary.unchanged.grouped) unchanged."
    try call.show(
      summary,
      orText: summary.columns.map {
        "\(Self.table.render($0))\n\nDry run, nothing saved: \(counts)"
      }
        ?? counts)
  }

  private static let table: Table<MemberImport.Column> = .init([
    "column": \.header, "read as": \.field,
  ])

  private static func describe(_ progress: MemberImport.Progress) -> String {
    switch progress {
    case .checking(let rows): "Checked \(rows.counting("row"))"
    case .saving(let rows, let total): "Saved \(rows.grouped) of \(total.counting("row"))"
    }
  }
}
