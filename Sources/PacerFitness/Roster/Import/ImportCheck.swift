import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// Reads a whole member list and finds every fault in it, without writing to the store.
struct ImportCheck {
  private struct ParsedRow {
    let line: Int
    var values: [String]
    /// Which of them is a phone number that needs a country.
    var localPhone: Int?
    var fields: MemberFields = .init()
    var isReadable: Bool = true
  }

  static let rowsPerRead: Int = 1000

  private let job: MemberImport
  private var columns: ListColumns
  /// Those that the rows are staged with.
  private let fields: [MemberField]
  private let staged: StagedRows
  /// One for each known column; nil where it holds no dates.
  private var dates: [DateColumn?]
  private var rowCount: Int = 0
  private var deletedLines: [Int] = []
  private var foreignLanguages: (line: Int, text: String, count: Int)?

  init(for job: MemberImport, columns: ListColumns) throws {
    self.job = job
    self.columns = columns
    staged = try StagedRows()
    fields = columns.fields
    dates = fields.map { $0.isDate ? DateColumn(statedOrder: job.dateOrder) : nil }
  }

  /// `next` gives each row in turn.
  mutating func run(named file: String, next: () throws -> CSVRow?) throws -> CheckedList {
    var breakdown: Failure?
    var rows: [ParsedRow] = []
    while true {
      do {
        guard let row = try next() else { break }
        if !columns.isRepeatedHeader(row), let parsed = try parse(row) { rows.append(parsed) }
      } catch let failure as Failure where failure.kind == .input {
        breakdown = failure
        break
      }
      if rows.count == Self.rowsPerRead { try stage(&rows) }
    }
    try stage(&rows)
    try staged.rejectDuplicates()
    // These checks need the whole file. If reading broke off, the unread rows might have settled
    // the order of dates or listed a coach.
    if breakdown == nil { try checkDatesAndCoaches(in: file) }
    try refuseIfFaulty(file, breakdown: breakdown)
    if let line = deletedLines.first {
      job.onWarning(
        "\(file):\(line): leaving \(deletedLines.count.counting("deleted member")) unchanged")
    }
    guard rowCount > 0 else {
      throw Failure.input(
        "\(file) has no rows under its header", remedy: "Check that the export is complete.")
    }
    if let (line, text, count) = foreignLanguages {
      job.onWarning(
        "\(file):\(line): Pacer lacks the language of \(count.counting("row")), such as "
          + "\(text.quoted), and uses \(job.app.settings.members.language.rawValue)")
    }
    return CheckedList(
      file: file, rows: staged, rowCount: rowCount, mapping: columns.mapping,
      columns: zip(fields, dates).map { field, dates in
        columns.fields.contains(field) ? (field, dates?.order) : nil
      })
  }

  /// Nil for a row that says nothing, or whose cells cannot be told apart.
  private mutating func parse(_ row: CSVRow) throws -> ParsedRow? {
    guard !row.cells.allSatisfy(MemberFields.isBlank) else { return nil }
    var parsed: ParsedRow
    do {
      parsed = ParsedRow(line: row.line, values: try columns.values(in: row))
    } catch let failure as Failure {
      try staged.reject(line: row.line, failure)
      return nil
    }
    for (index, text) in parsed.values.enumerated() where !MemberFields.isBlank(text) {
      let field: MemberField = fields[index]
      do {
        guard try dates[index]?.check(text, line: row.line) == nil else { continue }
        try parsed.fields.set(field, to: text)
      } catch is Failure where field == .phone {
        parsed.localPhone = index
      } catch let failure as Failure where failure.kind == .input {
        try staged.reject(line: row.line, failure.at(field.name))
        parsed.isReadable = false
      }
    }
    return parsed
  }

  /// Each call is a short read of its own, so a slow pipe never holds up a checkpoint.
  private mutating func stage(_ rows: inout [ParsedRow]) throws {
    try job.store.read { db in
      let scope: Scope = job.app.scope(db)
      for var row in rows {
        do {
          row.fields = try row.fields.resolved(in: scope, makesDo: true)
          if let text = row.fields.lackingLanguage, let index = fields.firstIndex(of: .locale) {
            row.values[index] = job.app.settings.members.language.rawValue
            foreignLanguages = foreignLanguages ?? (row.line, text, 0)
            foreignLanguages?.count += 1
          }
          if let index = row.localPhone {
            let phone: PhoneNumber = try localPhone(row.values[index], of: row.fields, in: scope)
            (row.fields.phone, row.values[index]) = (phone, phone.description)
          }
          if row.isReadable, let key = try scope.roster.match(row.fields) {
            let member: Member = try scope.members.get(key)
            if member.status == .deleted { deletedLines.append(row.line) }
            row.fields.id = member.id
            row.fields.role = row.fields.role ?? member.role
          }
        } catch let failure as Failure where failure.kind == .input {
          try staged.reject(line: row.line, failure)
        }
        try staged.add(row.values, line: row.line, as: row.fields)
      }
    }
    rowCount += rows.count
    rows.removeAll(keepingCapacity: true)
    job.onProgress(.checking(rows: rowCount))
  }

  private func localPhone(_ text: String, of fields: MemberFields, in scope: Scope) throws
    -> PhoneNumber
  {
    do {
      return try scope.members.phone(text, of: fields, in: job.country)
    } catch let failure as Failure where failure.kind == .input {
      let isLocal: Bool = job.country == nil && !text.contains { $0 == "+" || $0.isLetter }
      let advice: String = isLocal ? " Or give --country, such as SA." : ""
      throw Failure.input(failure.cause, remedy: (failure.remedy ?? "") + advice).at("phone")
    }
  }

  private mutating func checkDatesAndCoaches(in file: String) throws {
    for (field, dates) in zip(fields, dates) {
      guard let (line, failure) = dates?.fault else { continue }
      try staged.reject(line: line, failure.at(field.name))
    }
    let namesNobody: Bool = try job.store.read { db in
      try staged.lookUpCoaches { try job.app.scope(db).members.find($0)?.role }
    }
    if namesNobody, columns.map.drop(.coach, because: "none of its values is a member's id") {
      job.onWarning("\(file): \(columns.map.warnings.last ?? "")")
    } else {
      try staged.rejectUnknownCoaches()
    }
  }

  private func refuseIfFaulty(_ file: String, breakdown: Failure?) throws {
    let badRows: Int = try staged.badRowCount()
    guard badRows > 0 else {
      if let breakdown { throw breakdown }
      return
    }
    var lines: [String] = ["\(file) has \(badRows.counting("bad row")), so nothing was imported"]
    lines += try staged.faults(ofFirst: MemberImport.badRowsShown).map { "\(file):\($0): \($1)" }
    if badRows > MemberImport.badRowsShown {
      lines.append("and \((badRows - MemberImport.badRowsShown).counting("more bad row"))")
    }
    if let breakdown { lines.append(breakdown.description) }
    throw Failure.input(lines.joined(separator: "\n"))
  }
}

/// A member list in which no fault was found.
struct CheckedList {
  let file: String
  let rows: StagedRows
  let rowCount: Int
  let mapping: [MemberImport.Column]
  /// One for each of a row's values. Nil if it is passed over.
  let columns: [(field: MemberField, dateOrder: DateOrder?)?]

  func fields(of entry: StagedRows.Entry) throws -> MemberFields {
    var fields = MemberFields()
    for case (let column?, let text) in zip(columns, entry.values) {
      try fields.set(column.field, to: text, dateOrder: column.dateOrder)
    }
    return fields
  }
}
