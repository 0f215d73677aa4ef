import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// Adds and updates members from a CSV file. Nothing changes unless the whole file is sound.
package struct MemberImport {
  package enum Progress: Sendable {
    case checking(rows: Int)
    case saving(rows: Int, of: Int)
  }

  package struct Column: Record {
    package let header: String
    /// Nil if it is ignored.
    package let field: String?
  }

  package struct Summary: Record {
    package var created: Int = 0
    package var updated: Int = 0
    package var unchanged: Int = 0
    /// Only in a dry run.
    @Omitted package var columns: [Column]? = nil

    package var total: Int { created + updated + unchanged }

    mutating func count(_ outcome: Outcome) {
      switch outcome {
      case .created: created += 1
      case .updated: updated += 1
      case .unchanged: unchanged += 1
      }
    }
  }

  enum Outcome: String, Storable {
    case created, updated, unchanged
  }

  package static let badRowsShown: Int = 50

  /// Counts what would change, and changes nothing.
  package var isDryRun: Bool = false
  /// Welcomes the members who are created, or who take the place of an unproved sign-up.
  package var invites: Bool = false
  /// Nil lets each column of dates show its own order.
  package var dateOrder: DateOrder?
  package var choices: ColumnChoices = .init()
  /// Of phone numbers without a country code. Nil goes by each member's zone.
  package var country: Country?
  package var codePage: CodePage?
  package var onWarning: (String) -> Void = { _ in }
  package var onProgress: (Progress) -> Void = { _ in }

  let app: Fitness
  let store: Store

  package init(app: Fitness, store: Store) {
    self.app = app
    self.store = store
  }

  /// The path `-` is standard input.
  package func run(path: String) throws -> Summary {
    if let hold = try store.clockState().hold { throw hold }
    let file: String = path == "-" ? "/dev/stdin" : path
    var search = HeaderSearch(choices: choices, among: app.features)
    let reader = try CSVReader(path: file, codePage: codePage) { search.isHeader($0) }
    let (sample, breakdown): ([CSVRow], (any Error)?) = Self.sample(of: reader)
    let place: String = "\(file):\(reader.headerLine)"
    let columns: ListColumns = try locating(place) {
      try ListColumns(header: reader.header, sample: sample, choices: choices, among: app.features)
    }
    for warning in columns.warnings(among: app.features) { onWarning("\(place): \(warning)") }
    if !isDryRun {
      try app.read(from: store) { try $0.inboxFirst.wait(for: MemberInbox.allRows, in: $0.db) }
    }
    var check = try ImportCheck(for: self, columns: columns)
    var sampled: ArraySlice<CSVRow> = sample[...]
    let list: CheckedList = try check.run(named: file) {
      if let row = sampled.popFirst() { return row }
      if let breakdown { throw breakdown }
      return try reader.next()
    }
    if isDryRun { return try preview(list) }
    try saveCoaches(in: list)
    return try saveAll(in: list)
  }

  /// The first rows, and the error that ended them early, which is reported in its turn.
  private static func sample(of reader: CSVReader) -> ([CSVRow], (any Error)?) {
    var rows: [CSVRow] = []
    do {
      while rows.count < ImportCheck.rowsPerRead, let row = try reader.next() { rows.append(row) }
      return (rows, nil)
    } catch {
      return (rows, error)
    }
  }

  private func preview(_ list: CheckedList) throws -> Summary {
    var summary = Summary(columns: list.mapping)
    var line: Int = 0
    while case let entries = try list.rows.entries(
      after: line, limit: BatchSize.maximum, onlyCoaches: false), let last = entries.last
    {
      try store.read { db in
        let scope: Scope = app.scope(db)
        for fields in try entries.map(list.fields) {
          let isChanged: Bool? = try scope.roster.match(fields).map {
            try self.isChanged(scope.members.get($0), by: fields, in: scope)
          }
          summary.count(isChanged.map { $0 ? .updated : .unchanged } ?? .created)
        }
      }
      line = last.line
    }
    return summary
  }

  /// Coaches go first and without coaches of their own, so that rows may come in any order.
  private func saveCoaches(in list: CheckedList) throws {
    try eachInBatches(of: list, onlyCoaches: true) { entry, scope in
      var fields: MemberFields = try list.fields(of: entry)
      fields.coach = nil
      guard let outcome = try save(fields, in: scope) else { return false }
      if outcome != .unchanged { try list.rows.noteEarlyOutcome(outcome, line: entry.line) }
      return true
    }
  }

  private func saveAll(in list: CheckedList) throws -> Summary {
    var summary = Summary()
    try eachInBatches(of: list, onlyCoaches: false) { entry, scope in
      guard let outcome = try save(list.fields(of: entry), in: scope) else { return false }
      summary.count(entry.earlyOutcome ?? outcome)
      return true
    } afterCommit: {
      onProgress(.saving(rows: summary.total, of: list.rowCount))
    }
    return summary
  }

  /// Nil if the member's waiting inbox rows could not all be applied within this batch.
  private func save(_ row: MemberFields, in scope: Scope) throws -> Outcome? {
    var fields: MemberFields = row
    fields.isImported = true
    guard let key = try scope.roster.match(fields) else {
      let member: Member = try scope.members.create(fields)
      if invites { try scope.accounts.invite(member) }
      return .created
    }
    guard try scope.isReady(toSettle: key) else { return nil }
    let before: Member = try scope.settled(key)
    guard try isChanged(before, by: fields, in: scope) else { return .unchanged }
    let isWelcomed: Bool = try invites && scope.accounts.isClaimed(before, by: fields)
    let member: Member = try scope.members.update(key, with: fields, notifying: false)
    if isWelcomed { try scope.accounts.invite(member) }
    return .updated
  }

  private func isChanged(_ member: Member, by fields: MemberFields, in scope: Scope) throws -> Bool
  {
    try member.status != .deleted && scope.members.isChanged(member, by: fields)
  }

  /// `body` returns false to be given the same entry in the next batch.
  private func eachInBatches(
    of list: CheckedList, onlyCoaches: Bool, _ body: (StagedRows.Entry, Scope) throws -> Bool,
    afterCommit: () -> Void = {}
  ) throws {
    var (line, lastSaved): (Int, Int) = (0, 0)
    do {
      try store.writeInBatches(afterCommit: afterCommit) { db, limit in
        let entries: [StagedRows.Entry] = try list.rows.entries(
          after: lastSaved, limit: limit, onlyCoaches: onlyCoaches)
        let scope: Scope = app.scope(db)
        for entry in entries {
          line = entry.line
          guard try body(entry, scope) else { return limit }
          lastSaved = line
        }
        return entries.count
      }
    } catch {
      // The file was sound, so the machine failed or someone changed a member meanwhile.
      throw Failure.work(
        "the import stopped part-way, and running it again finishes it\n"
          + "\(list.file):\(line): \(error)")
    }
  }
}
