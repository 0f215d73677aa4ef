import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// Reads a whole member list and finds every fault in it, without writing to the store.
struct ImportCheck {
  private struct ParsedRow {
    let line: Int
    let values: [String]
    var fields: MemberFields = .init()
    var isReadable: Bool = true
  }

  private static let rowsPerRead: Int = 1000

  private let job: MemberImport
  private let columns: ImportColumns
  private let staged: StagedRows
  /// One for each known column; nil where it holds no dates.
  private var dates: [DateColumn?]
  private var rowCount: Int = 0
  private var deletedLines: [Int] = []

  init(for job: MemberImport, columns: ImportColumns) throws {
    self.job = job
    self.columns = columns
    staged = try StagedRows()
    dates = columns.known.map {
      $0.field.isDate
        ? DateColumn(statedOrder: job.dateOrder) : nil
    }
  }

  mutating func run(_ reader: CSVReader, named file: String) throws -> CheckedList {
    var breakdown: Failure?
    var rows: [ParsedRow] = []
    while true {
      do {
        guard let row = try reader.next() else { break }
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
    if breakdown == nil { try checkDatesAndCoaches() }
    try refuseIfFaulty(file, breakdown: breakdown)
    if let line = deletedLines.first {
      job.onWarning(
        "\(file):\(line): leaving \(deletedLines.count.counting("deleted member")) unchanged")
    }
    return CheckedList(
      file: file, rows: staged, rowCount: rowCount,
      columns: zip(columns.known, dates).map { ($0.field, $1?.order) })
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
      let field: MemberField = columns.known[index].field
      do {
        if try dates[index]?.check(text, line: row.line) == nil {
          try parsed.fields.set(field, to: text)
        }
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

  private func checkDatesAndCoaches() throws {
    for (column, dates) in zip(columns.known, dates) {
      guard let (line, failure) = dates?.fault else { continue }
      try staged.reject(line: line, failure.at(column.field.name))
    }
    try job.store.read { db in
      let scope: Scope = job.app.scope(db)
      try staged.rejectUnknownCoaches { (try scope.members.find($0)?.role ?? .member) != .member }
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
  let columns: [(field: MemberField, dateOrder: DateOrder?)]

  func fields(of entry: StagedRows.Entry) throws -> MemberFields {
    var fields = MemberFields()
    for (column, text) in zip(columns, entry.values) {
      try fields.set(column.field, to: text, dateOrder: column.dateOrder)
    }
    return fields
  }
}
