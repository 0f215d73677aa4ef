import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// A member list and its faults, held on disk between reading and applying. This keeps memory
/// flat, lets a pipe be read twice, and needs no lock on the store.
struct StagedRows {
  struct Entry {
    let line: Int
    let values: [String]
    /// What saving this row ahead of its turn did, as happens to coaches.
    let earlyOutcome: MemberImport.Outcome?
  }

  private let db: Transaction

  init() throws {
    db = try .scratch(
      schema: """
        CREATE TABLE rows (
          line INTEGER PRIMARY KEY, id TEXT, email TEXT, phone TEXT, is_staff INTEGER, coach TEXT,
          early_outcome TEXT, cells BLOB
        );
        CREATE TABLE coaches (id TEXT PRIMARY KEY, line INTEGER, is_staff INTEGER) WITHOUT ROWID;
        CREATE TABLE faults (line INTEGER, cause TEXT);
        CREATE INDEX faults_by_line ON faults (line);
        """)
  }

  /// The CSV reader refuses NUL, so it can separate the values.
  func add(_ values: [String], line: Int, as fields: MemberFields) throws {
    try db.run(
      """
      INSERT INTO rows VALUES (\(line), \(fields.id), \(fields.email), \(fields.phone),
        \((fields.role ?? .member) != .member), \(fields.coach), NULL,
        \(values.joined(separator: "\0").bytes))
      """)
  }

  func entries(after line: Int, limit: Int, onlyCoaches: Bool) throws -> [Entry] {
    let source: SQL = onlyCoaches ? "coaches CROSS JOIN rows USING (line)" : "rows"
    return try db.all(
      """
      SELECT line, cells, early_outcome FROM \(source) WHERE line > \(line)
      ORDER BY line LIMIT \(limit)
      """
    ) { row in
      let cells: [UInt8] = try row["cells"]
      let values: [String] = cells.split(separator: 0, omittingEmptySubsequences: false)
        .map { String(utf8: $0) }
      return Entry(line: try row["line"], values: values, earlyOutcome: try row["early_outcome"])
    }
  }

  func noteEarlyOutcome(_ outcome: MemberImport.Outcome, line: Int) throws {
    try db.run("UPDATE rows SET early_outcome = \(outcome) WHERE line = \(line)")
  }

  func reject(line: Int, _ failure: Failure) throws {
    try db.run("INSERT INTO faults VALUES (\(line), \(failure.description))")
  }

  /// Sorting once at the end is much quicker than keeping three indexes up row by row.
  func rejectDuplicates() throws {
    for column: SQL in ["email", "phone", "id"] {
      try db.each(
        """
        SELECT line, \(column), first FROM rows CROSS JOIN (
          SELECT \(column), min(line) AS first FROM rows WHERE \(column) IS NOT NULL
          GROUP BY 1 HAVING count(*) > 1
        ) USING (\(column)) WHERE line > first
        """
      ) { row in
        let (value, first): (String, Int) = (try row[column.text], try row["first"])
        let failure: Failure = .input(
          "\(column.text): \(value.quoted) is also on line \(first)",
          remedy: "Give each member one row, and their own \(column.text).")
        try reject(line: row["line"], failure)
      }
    }
  }

  /// `role` answers for the coaches that the file names but does not list. Returns whether it names
  /// some, and none of them is anyone's id.
  func lookUpCoaches(role: (MemberID) throws -> Member.Role?) throws -> Bool {
    guard try db.run("INSERT OR IGNORE INTO coaches (id) SELECT coach FROM rows") > 0 else {
      return false
    }
    try db.run(
      """
      UPDATE coaches SET line = rows.line, is_staff = rows.is_staff FROM rows
      WHERE rows.id = coaches.id
      """)
    try db.run("CREATE INDEX coaches_by_line ON coaches (line)")
    try db.each("SELECT id FROM coaches WHERE line IS NULL") { row in
      let id: MemberID = try row["id"]
      let isStaff: Bool? = try role(id).map { $0 != .member }
      try db.run("UPDATE coaches SET is_staff = \(isStaff) WHERE id = \(id)")
    }
    return try !db.exists("SELECT 1 FROM coaches WHERE is_staff IS NOT NULL")
  }

  func rejectUnknownCoaches() throws {
    try db.each(
      """
      SELECT rows.line, coach FROM rows CROSS JOIN coaches ON coaches.id = coach
      WHERE coaches.is_staff IS NOT 1
      """
    ) { row in
      let id: String = try row["coach"]
      let failure: Failure = .input(
        "coach: no coach has the id \(id.quoted)",
        remedy: "Use the id of someone whose role is coach or admin, in this file or the store.")
      try reject(line: row["line"], failure)
    }
  }

  func badRowCount() throws -> Int { try db.count("SELECT count(DISTINCT line) FROM faults") }

  func faults(ofFirst rows: Int) throws -> [(line: Int, cause: String)] {
    try db.all(
      """
      SELECT line, cause FROM faults
      WHERE line IN (SELECT DISTINCT line FROM faults ORDER BY line LIMIT \(rows))
      ORDER BY line, rowid
      """
    ) { (try $0["line"], try $0["cause"]) }
  }
}
